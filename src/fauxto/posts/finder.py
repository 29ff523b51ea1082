"""From what a table's image cell says to files on disk."""

import contextlib
import filecmp
import json
import os
import re
import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import Any

from fauxto import limits
from fauxto.posts.pictures import PictureError
from fauxto.posts.tables import as_text

_EXTENSIONS = re.compile(r"\.(jpe?g|jfif|png|webp|gif|avif|hei[cf]|tiff?|bmp|mp4|mov|webm|mkv|avi)$")
_Index = dict[str, list[Path]]


class PictureFinder:
    def __init__(self, table_folder: Path, images: Path | None) -> None:
        self._images = images
        self._roots = [images, table_folder] if images else [table_folder]
        self._indexes: dict[tuple[Path, bool], _Index] = {}

    def find(self, cell: Any) -> tuple[Path, ...]:
        """A path for each picture named. One that is missing gets the path where it was expected."""
        if isinstance(cell, str) and cell.startswith('["'):
            with contextlib.suppress(ValueError, RecursionError):
                cell = json.loads(cell)
        if isinstance(cell, list):
            names = [as_text(name).strip() for name in cell]
        else:
            whole = as_text(cell).strip()
            if path := self._one(whole):  # A file name may hold a comma.
                return (path,)
            names = [name.strip().strip("[]'\"") for name in re.split(r"[,;|\r\n]", whole)]
        names = [name for name in names if name]
        if len(names) > limits.PICTURES_PER_POST:
            raise PictureError(f"the post is over the limit of {limits.PICTURES_PER_POST} pictures")
        return tuple(self._one(name) or self._roots[0] / name for name in names)

    def _one(self, name: str) -> Path | None:
        if re.match(r"https?://", name, re.IGNORECASE):
            raise PictureError("the picture is a link, and Fauxto reads only local files: download it first")
        if not name or "\0" in name or len(name) > 4096:
            return None
        typed = Path(os.path.expanduser(name.replace("\\", "/")))  # noqa: PTH111 (Path's raises on "~nobody")
        places = [root / typed for root in self._roots]
        for place in places:
            if os.path.isfile(place):  # noqa: PTH113 (Path's raises on a name that is too long)
                return place
        found = []
        if self._images:
            folders = _folded(typed.parent.as_posix())
            below = self._index(self._images, deep=True).get(_folded(typed.name), [])
            found = [
                path for path in below if folders == "." or _folded(path.parent.as_posix()).endswith(f"/{folders}")
            ]
        found = found or self._index(places[-1].parent, deep=False).get(_folded(typed.name), [])
        for other in found[1:]:
            if not filecmp.cmp(found[0], other, shallow=False):
                raise PictureError(f"{name!r} could be {found[0]} or {other}")
        return found[0] if found else None

    def _index(self, folder: Path, deep: bool) -> _Index:
        """Files by name, and pictures also by name without extension."""
        if (folder, deep) not in self._indexes:
            index: _Index = defaultdict(list)
            for parent, subfolders, files in os.walk(folder):
                subfolders[:] = sorted(name for name in subfolders if deep and not name.startswith("."))
                for file in sorted(files):
                    for key in {_folded(file), _EXTENSIONS.sub("", _folded(file)).strip()}:
                        index[key].append(Path(parent, file))
            self._indexes[folder, deep] = index
        return self._indexes[folder, deep]


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
