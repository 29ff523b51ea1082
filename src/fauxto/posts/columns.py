"""Which column of a table holds what."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from fauxto.errors import FauxtoError

# For each role, tiers of names. A name in an earlier tier wins, and two from one tier are ambiguous.
_NAMES = {
    "text": (
        "text",
        "caption tweettext posttext fulltext cleantitle",
        "headline title tweet post message content body claim description",
    ),
    "image": (
        "image",
        "images imagepath imagepaths imagefile imagefilename imagename picture pictures picturepath photo photos "
        "photopath img imgpath",
        "imageid imageids",
        "file filename filepath path media mediapath",
        "imageurl pictureurl photourl mediaurl",
    ),
    "id": ("id", "postid tweetid statusid"),
    "label": ("label", "groundtruth class"),
    "label_name": ("labelname",),
    "event": ("event", "eventname eventid", "story"),
    "date": ("date", "timestamp createdat published datetime postdate"),
    "score": ("score",),
    "url": ("url", "link permalink posturl sourceurl"),
}
_MUST_BE_CLEAR = ("text", "image", "id")


def plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


@dataclass(frozen=True)
class Columns:
    chosen: Mapping[str, str] = field(default_factory=dict)
    """Role to column name, where the user has said."""
    needed: tuple[str, ...] = ("text", "image")

    def is_header(self, cells: Sequence[str]) -> bool:
        return all(self._candidates(role, cells) for role in self.needed)

    def roles(self, header: Sequence[str]) -> dict[str, str]:
        if unknown := set(self.chosen) - set(_NAMES):
            raise FauxtoError(f"Unknown column role {min(unknown)!r}. The roles are: {', '.join(_NAMES)}.")
        roles = {}
        for role in _NAMES:
            names = self._candidates(role, header)
            if not names and (role in self.chosen or role in self.needed):
                raise self.missing(role, header)
            if len(names) > 1 and role in _MUST_BE_CLEAR:
                raise FauxtoError(
                    f"The columns {names[0]!r} and {names[1]!r} could both hold the {role}. "
                    f"Rename one, or choose with --column {role}=NAME."
                )
            if names:
                roles[role] = names[0]
        return roles

    def missing(self, role: str, header: Sequence[str]) -> FauxtoError:
        found = ", ".join(repr(name[:60]) for name in header[:20]) or "nothing"
        wanted = f"{self.chosen[role]!r}" if role in self.chosen else role
        return FauxtoError(
            f"The table has no {wanted} column; its header has {found}. "
            f"It needs a header with {' and '.join(self.needed)}, or name the column with --column {role}=NAME."
        )

    def no_header(self, cells: Sequence[str]) -> FauxtoError:
        return self.missing(next((role for role in self.needed if not self._candidates(role, cells)), "text"), cells)

    def _candidates(self, role: str, header: Sequence[str]) -> list[str]:
        if role in self.chosen:
            wanted = self.chosen[role]
            return [wanted] if wanted in header else [name for name in header if plain(name) == plain(wanted)]
        for tier in _NAMES[role]:
            if names := [name for name in header if plain(name) in tier.split()]:
                return names
        return []
