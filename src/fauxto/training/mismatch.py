"""The recipe for a mismatch detector: calibrate the fit of true pairs against swapped pictures."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from fauxto.detectors.mismatch import Mismatch, fits
from fauxto.encoders.encoder import Encoders
from fauxto.errors import FauxtoError
from fauxto.manipulations.base import Material
from fauxto.manipulations.pictures import fake_image, same_topic_image
from fauxto.posts.labels import FAKE
from fauxto.posts.pairs import Pair, lead_pairs
from fauxto.posts.post import THRESHOLD, Post
from fauxto.posts.text import clean

_SWAPS = {"random pictures": (fake_image, 0.75), "same-topic pictures": (same_topic_image, 0.25)}
"""Each kind of false pair, and its share of their weight."""


def fit_mismatch(
    train: Sequence[Post], valid: Sequence[Post], encoder: str, encoders: Encoders, seed: int
) -> tuple[Mismatch, dict[str, float]]:
    """The detector, and its balanced accuracy on the validation posts against each kind of swap."""
    true, swapped = _pairs(train, encoder, encoders, seed)
    sets = [fits(pairs, encoder, encoders) for pairs in (true, *swapped.values())]
    shares = [1.0, *(share for _, share in _SWAPS.values())]
    values = np.concatenate(sets)
    weights = np.concatenate(
        [np.full(len(fit), share * len(true) / len(fit)) for fit, share in zip(sets, shares, strict=True)]
    )
    scale = values.std() or 1.0
    model = LogisticRegression().fit(values[:, None] / scale, np.arange(len(values)) >= len(true), weights)
    line = np.array([model.coef_[0, 0] / scale, model.intercept_[0]], dtype=np.float64)
    detector = Mismatch(encoder, line, np.percentile(sets[0], np.arange(1, 100)), encoders)

    def flagged(pairs: list[Pair]) -> float:
        return float(np.mean([judgement.score >= THRESHOLD for judgement in detector.judge(pairs)]))

    true, swapped = _pairs(valid, encoder, encoders, seed)
    results = {
        f"balanced accuracy against {name}": (1 - flagged(true) + flagged(pairs)) / 2 for name, pairs in swapped.items()
    }
    return detector, results | {"share of true posts flagged": flagged(true)}


def _pairs(
    posts: Sequence[Post], encoder: str, encoders: Encoders, seed: int
) -> tuple[list[Pair], dict[str, list[Pair]]]:
    material = Material([post for post in posts if post.label != FAKE and clean(post.text)], encoders, encoder)
    swapped = {name: lead_pairs(swap(material, seed).posts) for name, (swap, _) in _SWAPS.items() if material.posts}
    if not swapped or not all(swapped.values()):
        raise FauxtoError("A mismatch detector needs true posts from at least two events on each side of the split.")
    return material.pairs, swapped
