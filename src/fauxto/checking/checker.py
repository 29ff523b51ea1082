"""The pipeline."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from fauxto.detectors import store
from fauxto.detectors.base import Detector, Judgement
from fauxto.encoders.devices import pick_device
from fauxto.encoders.encoder import Encoders
from fauxto.files import PathLike
from fauxto.posts.pairs import Pair, Paired, Pairing
from fauxto.posts.pictures import UnreadablePictures
from fauxto.posts.post import THRESHOLD, Post, Result
from fauxto.posts.writing import chunks

_CHUNK = 512


@dataclass
class Checker:
    detector: Detector
    encoders: Encoders

    def check(self, posts: Iterable[Post]) -> Iterator[Result]:
        """A result for every post, in order, streamed. A post that can't be scored gets an `error`."""
        pairing = Pairing()
        for chunk in chunks(enumerate(posts, 1), _CHUNK):
            paired = [pairing(post) for _, post in chunk]
            judged = self._judge(paired)
            for (number, post), each in zip(chunk, paired, strict=True):
                yield _result(str(post.id) or str(number), post, each, judged)

    def check_one(self, text: str, image: PathLike) -> Result:
        return next(self.check([Post(text, image)]))

    def _judge(self, paired: list[Paired]) -> dict[Pair, Judgement]:
        while pairs := list(dict.fromkeys(pair for each in paired for pair in each.pairs)):
            try:
                return dict(zip(pairs, self.detector.judge(pairs), strict=True))
            except UnreadablePictures as error:
                for each in paired:
                    each.drop(error.causes)
        return {}


def _result(identity: str, post: Post, paired: Paired, judged: dict[Pair, Judgement]) -> Result:
    if not paired.pairs:
        return Result(identity, error="; ".join(paired.problems), post=post)
    worst = max(paired.pairs, key=lambda pair: judged[pair].score)
    score, reasons = round(judged[worst].score, 4), [judged[worst].reason]
    if len(paired.pairs) > 1:
        reasons.append(f"Of the post's {len(paired.pairs)} pictures, {worst.picture.path.name} scores highest.")
    reasons += [f"One picture was left out: {problem}." for problem in paired.problems]
    return Result(
        identity,
        score,
        "suspect" if score >= THRESHOLD else "unflagged",
        tuple(reasons),
        group=worst.picture.digest[:12],
        post=post,
        picture=worst.picture.path,
    )


def load(detector: PathLike = "default", *, device: str = "auto", cache: bool = True) -> Checker:
    """Load the default detector, or one saved in a folder.

    device: `auto`, `cpu`, `cuda` or `mps`.
    cache: whether embeddings are read from and written to disk.
    """
    encoders = Encoders(pick_device(device), cache)
    return Checker(store.load(detector, encoders), encoders)
