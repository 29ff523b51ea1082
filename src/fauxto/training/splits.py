"""Holding posts out, so that validation measures generalisation and not memory."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from fauxto.encoders.encoder import PictureEncoder
from fauxto.errors import FauxtoError
from fauxto.manipulations.kinship import families
from fauxto.posts.labels import FAKE
from fauxto.posts.post import Post


def split(
    posts: Sequence[Post], encoder: PictureEncoder, seed: int, share: float = 0.2
) -> tuple[list[Post], list[Post]]:
    """Training and validation posts with no picture, near-duplicate or event in common.

    Validation gets as near to `share` of each class as whole events allow.
    """
    family = families(posts, encoder)
    _, classes = np.unique([post.label == FAKE for post in posts], return_inverse=True)
    shares = np.zeros((family.max() + 1, classes.max() + 1))
    np.add.at(shares, (family, classes), 1)
    counts = shares.copy()
    shares /= shares.sum(0)
    random = np.random.default_rng(seed)
    best, held_out = np.inf, None
    for _ in range(max(5, 20_000 // len(shares))):
        order = random.permutation(len(shares))
        taken = counts[order].cumsum(0)
        both_sides = ((taken > 0) & (taken < counts.sum(0))).all(1)
        miss = np.where(both_sides, np.abs(shares[order].cumsum(0) - share).sum(1), np.inf)
        if miss.min() < best:
            best, held_out = miss.min(), order[: miss.argmin() + 1]
    if held_out is None:
        raise FauxtoError(
            f"These posts can't be split: by event and picture they form {len(shares)} unrelated group(s), and no "
            "choice of those puts each class on both sides. Add posts from other events, or give --valid."
        )
    valid = np.isin(family, held_out)
    return list(compress(posts, ~valid)), list(compress(posts, valid))
