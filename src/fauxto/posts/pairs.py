"""A post as detectors see it: its cleaned text beside each of its pictures."""

import logging
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple, TypeVar

from fauxto import limits
from fauxto.errors import FauxtoError
from fauxto.posts.pictures import Picture, PictureError, UnreadablePictures
from fauxto.posts.post import Post
from fauxto.posts.text import clean
from fauxto.posts.writing import chunks
from fauxto.progress import track

T = TypeVar("T")


class Pair(NamedTuple):
    text: str
    picture: Picture


@dataclass
class Paired:
    pairs: list[Pair]
    problems: list[str]
    """What was left out, and why. With no pairs, this is the post's error."""

    def drop(self, causes: dict[Picture, str]) -> None:
        self.problems += [
            f"{pair.picture.path.name} {causes[pair.picture]}" for pair in self.pairs if pair.picture in causes
        ]
        self.pairs = [pair for pair in self.pairs if pair.picture not in causes]


class Pairing:
    """Remembers each file's digest, so make a new one for each run."""

    def __init__(self) -> None:
        self._picture = lru_cache(100_000)(Picture.at)

    def __call__(self, post: Post) -> Paired:
        if post.error:
            return Paired([], [post.error])
        if len(post.text) > limits.TEXT_CHARACTERS:
            return Paired([], [f"the text is over the limit of {limits.TEXT_CHARACTERS:,} characters"])
        paths = post.images
        paired = Paired([], [] if paths else ["the post names no picture"])
        text = clean(post.text)
        for path in paths:
            try:
                paired.pairs.append(Pair(text, self._picture(path)))
            except PictureError as error:
                paired.problems.append(str(error))
        return paired


def readable(paired: list[Paired], work: Callable[[list[Pair]], T]) -> T | None:
    """Do work on the distinct pairs, dropping those whose pictures it finds unreadable. None if none is left."""
    while pairs := list(dict.fromkeys(pair for each in paired for pair in each.pairs)):
        try:
            return work(pairs)
        except UnreadablePictures as error:
            for each in paired:
                each.drop(error.causes)
    return None


@lru_cache(100_000)
def _decodes(picture: Picture) -> None:
    """Only a success is remembered, and it holds for any file with the same bytes."""
    picture.open()


def usable(posts: Iterable[Post]) -> list[Post]:
    """The posts that can be scored, each with only its readable pictures. The others are counted in the log."""
    pairing = Pairing()
    paired = [(post, pairing(post)) for post in posts]
    pictures = list(dict.fromkeys(pair.picture for _, each in paired for pair in each.pairs))
    causes: dict[Picture, str] = {}

    def try_out(picture: Picture) -> None:
        try:
            _decodes(picture)
        except UnreadablePictures as error:
            causes.update(error.causes)

    with ThreadPoolExecutor() as pool:
        for chunk in track(chunks(pictures, 256), "Reading pictures", -(-len(pictures) // 256)):
            list(pool.map(try_out, chunk))
    for _, each in paired:
        each.drop(causes)
    kept = [replace(post, image=[pair.picture.path for pair in each.pairs]) for post, each in paired if each.pairs]
    example = next((f"id {post.id}: {each.problems[0]}" for post, each in paired if not each.pairs), None)
    if not kept:
        raise FauxtoError(f"No post can be used ({example or 'there are none'}). --images names a folder of pictures.")
    if example:
        logging.getLogger("fauxto").warning(
            "Left out %d posts that can't be used, such as %s", len(paired) - len(kept), example
        )
    return kept


def lead_pairs(posts: Iterable[Post]) -> list[Pair]:
    """Each usable post's text with its first picture."""
    pairing = Pairing()
    return [pairing(post).pairs[0] for post in posts]
