"""A post as detectors see it: its cleaned text beside each of its pictures."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from fauxto import limits
from fauxto.posts.pictures import Picture, PictureError
from fauxto.posts.post import Post
from fauxto.posts.text import clean


class Pair(NamedTuple):
    text: str
    picture: Picture


@dataclass
class Paired:
    pairs: list[Pair]
    problems: list[str]
    """What was left out, and why. With no pairs, this is the post's error."""

    def drop(self, causes: dict[Picture, str]) -> None:
        self.problems += [f"{pair.picture.path.name} {causes[pair.picture]}" for pair in self.pairs if pair.picture in causes]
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
