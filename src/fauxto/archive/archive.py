"""The user's own collection of known pictures: earlier fact-checks, a photo library, last week's feed."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from fauxto.archive.dates import span
from fauxto.archive.index import Index
from fauxto.archive.matching import Candidate, Matcher
from fauxto.archive.shortlist import CLOSE, FEW
from fauxto.archive.store import FORMAT, Store, Stored
from fauxto.encoders import checkpoints, registry
from fauxto.encoders.encoder import Encoders, PictureEncoder
from fauxto.errors import FauxtoError
from fauxto.files import PathLike
from fauxto.posts.labels import SKIP, require_understood
from fauxto.posts.pairs import Pair, Pairing, readable
from fauxto.posts.pictures import Picture
from fauxto.posts.post import Post, Record
from fauxto.posts.writing import chunks
from fauxto.progress import track

_CHUNK = 64
_SHORTLIST, _BEHIND, _UNRELATED = 8, 0.03, 0.57
"""Of the nearest pictures, those not this far behind the best are verified."""


class Added(NamedTuple):
    post: Post
    id: str | None
    """The record's id in the archive. None if it couldn't be added."""
    new: bool = False
    error: str | None = None


class Archive:
    def __init__(
        self, folder: PathLike, *, create: bool = False, encoder: str | None = None, encoders: Encoders | None = None
    ) -> None:
        """encoder: for a new archive. One that exists keeps its own, whichever detector it is used with."""
        wanted = checkpoints.resolve(encoder or registry.DEFAULT)
        self._store = Store(Path(folder).expanduser(), wanted if create else None)
        self._index = Index(self._store)
        self.encoders = encoders or Encoders()
        if encoder and wanted != self.encoder:
            raise FauxtoError(
                f"This archive is indexed with {self.encoder}. To change that: "
                f"fauxto archive reindex --archive {folder} --encoder {encoder}"
            )

    @property
    def encoder(self) -> str:
        return self._store.setting("encoder")

    @property
    def folder(self) -> Path:
        return self._store.folder

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.encoders.cache)

    def info(self) -> dict[str, object]:
        return {"format": FORMAT, "encoder": self.encoder, **self._store.counts()}

    def add(self, posts: Iterable[Post]) -> list[Added]:
        """Add a record for each post. One that is there already changes nothing."""
        return list(self.adding(posts))

    def adding(self, posts: Iterable[Post]) -> Iterator[Added]:
        """Like `add`, streamed. A record is safely on disk by the time it is yielded."""
        posts = list(posts) if isinstance(posts, Iterator) else posts
        require_understood(posts)
        pairing, encoder = Pairing(), self.encoder
        undated = 0
        for chunk in chunks(((number, post) for number, post in enumerate(posts, 1) if post.label != SKIP), _CHUNK):
            paired = [pairing(post) for _, post in chunk]
            pictures = readable(paired, self._prepare) or {}
            added = []
            with self._store.writing():
                if self.encoder != encoder:
                    raise FauxtoError("The archive was re-indexed meanwhile. Run the same command again.")
                for picture, vector in pictures.items():
                    self._store.add_picture(picture, vector)
                for (number, post), each in zip(chunk, paired, strict=True):
                    error = "; ".join(each.problems) or None
                    if not each.pairs:
                        added.append(Added(post, None, error=error))
                        continue
                    typed = (str(post.id) or str(number), post.text, post.label, post.date, post.url)
                    record = Record(*(value and value.encode(errors="replace").decode() for value in typed))  # type: ignore[arg-type]
                    digests = [pair.picture.digest for pair in each.pairs]
                    added.append(
                        Added(post, *self._store.add_record(record, post.has_id and bool(post.id), digests), error)
                    )
                    undated += bool(post.date and not span(post.date))
            yield from added
        self._index.current()
        if undated:
            logging.getLogger("fauxto").warning(
                "%d dates weren't understood, and won't be weighed. Write them as 2024-10-29.", undated
            )

    def _prepare(self, pairs: list[Pair]) -> dict[Stored, np.ndarray]:
        """Copies and vectors of the pictures that the archive lacks."""
        pictures = dict.fromkeys(pair.picture for pair in pairs)
        new = [picture for picture in pictures if self._store.picture_key(picture.digest) is None]
        if not new:
            return {}
        vectors = self.encoders.pictures(self.encoder).directions(new)
        with ThreadPoolExecutor(4) as pool:
            return dict(
                zip(pool.map(lambda picture: Stored.of(picture.digest, picture.open()), new), vectors, strict=True)
            )

    def remove(self, ids: str | Sequence[str]) -> None:
        """Erase records, and the pictures that only they show. An unknown id is an error, and then none is erased."""
        self._store.remove([ids] if isinstance(ids, str) else ids)
        self._index.current()

    def record(self, identity: str) -> Record | None:
        return self._store.record(identity)

    def search(self, image: PathLike | None = None, text: str = "", limit: int = 20) -> list[Record]:
        """The records that show this picture, however edited, and whose id or text has all of these words."""
        if image is None:
            return self._store.records_with(text.split(), limit)
        picture = Picture.at(Path(image))
        records = self.lookup([picture])[picture]
        return [r for r in records if all(word in f"{r.id} {r.text}".casefold() for word in text.casefold().split())][
            :limit
        ]

    def lookup(self, pictures: Sequence[Picture]) -> dict[Picture, list[Record]]:
        """For each picture, the records that show it, those of the closest copy first."""
        found: dict[Picture, list[Record]] = {picture: [] for picture in pictures}
        shortlist = self._index.current()
        if shortlist is None or not found:
            return found
        vectors = self.encoders.pictures(self.encoder).directions(list(found))
        if vectors.shape[1] != len(shortlist.centre):
            raise FauxtoError(f"{self.encoder} has changed. Run: fauxto archive reindex --archive {self._store.folder}")
        candidates: list[tuple[Picture, Stored, bool]] = []
        for picture, vector in zip(found, vectors, strict=True):
            if (key := self._store.picture_key(picture.digest)) and (identical := self._store.picture(key)):
                found[picture] += self._store.records_of(identical)
            nearest, few = shortlist.search(vector, _SHORTLIST), len(shortlist) <= FEW
            floor = 0 if few else max(_UNRELATED, min(nearest[0][1] - _BEHIND, CLOSE))
            candidates += [
                (picture, stored, few or agreement >= min(nearest[0][1], CLOSE))
                for other, agreement in nearest
                if other != key and agreement >= floor and (stored := self._store.picture(other))
            ]
        verdicts = self.matcher.same([Candidate(*candidate) for candidate in candidates])
        for picture, stored, _ in compress(candidates, verdicts):
            found[picture] += self._store.records_of(stored)
        return {picture: list(dict.fromkeys(records)) for picture, records in found.items()}

    def reindex(self, encoder: str | None = None) -> None:
        """Encode the stored pictures afresh, with this encoder or the archive's own."""
        source = checkpoints.resolve(encoder or self.encoder)
        reader: PictureEncoder = self.encoders.pictures(source)
        with self._store.writing():
            keys = self._store.picture_keys()
            for chunk in chunks(track(keys, "Re-indexing", len(keys)), _CHUNK):
                copies = [stored for key in chunk if (stored := self._store.picture(key))]
                for key, vector in zip(chunk, reader.directions(copies), strict=True):  # type: ignore[arg-type]
                    self._store.set_vector(key, vector)
            self._store.set_encoder(source)
        self._index.current()
