"""From posts to a detector folder."""

import logging
from collections.abc import Iterable

from fauxto.detectors import store
from fauxto.encoders import checkpoints, registry
from fauxto.encoders.encoder import Encoders
from fauxto.errors import FauxtoError
from fauxto.files import PathLike
from fauxto.posts.labels import understood
from fauxto.posts.pairs import usable
from fauxto.posts.post import Post
from fauxto.training.card import card
from fauxto.training.mismatch import fit_mismatch
from fauxto.training.splits import split

log = logging.getLogger("fauxto")


def train(
    posts: Iterable[Post], output: PathLike, *, encoder: str | None = None, seed: int = 0, about: str | None = None
) -> dict[str, float]:
    """Fit a detector and save it. Returns its results on the validation posts."""
    store.require_new(output)
    encoders, encoder = Encoders(), checkpoints.resolve(encoder or registry.DEFAULT)
    kept, left_out = usable(understood(posts))
    if not kept:
        raise FauxtoError("No post can be used.")
    if left_out:
        log.info("Left out %d posts that can't be used.", len(left_out))
    training, valid = split(kept, encoders.pictures(encoder), seed)
    detector, results = fit_mismatch(training, valid, encoder, encoders, seed)
    text = card(
        "mismatch", {"encoder": encoder, "seed": seed}, {"training": training, "validation": valid}, results, about
    )
    store.save(detector, output, {"README.md": text})
    return results
