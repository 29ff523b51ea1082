"""Classification measures. Fake is the positive class, and P, R and F1 are macro averages."""

import numpy as np

from fauxto.posts.post import THRESHOLD

NAMES = {"accuracy": "Accuracy", "precision": "P", "recall": "R", "f1": "F1", "auc": "AUC", "ece": "Calibration error"}
Measures = dict[str, float | None]
_RESAMPLES = 1000


class Scored:
    """Labels and scores, sorted and binned once so that a resample costs only a few sums."""

    def __init__(self, fake: np.ndarray, scores: np.ndarray) -> None:
        self.fake, self.scores = np.asarray(fake, bool), np.asarray(scores, float)
        self._cell = 2 * self.fake + (self.scores >= THRESHOLD)
        self._rank = np.unique(self.scores, return_inverse=True)[1]
        self._bin = np.minimum((self.scores * 10).astype(int), 9)

    def measures(self, weights: np.ndarray | None = None) -> Measures:
        """With one class only, just accuracy and calibration mean anything, and the others are None."""
        weights = np.ones(len(self.fake)) if weights is None else weights
        confusion = np.bincount(self._cell, weights, 4).reshape(2, 2)
        right, actual, called = confusion.diagonal(), confusion.sum(1), confusion.sum(0)
        gaps = np.bincount(self._bin, weights * (self.scores - self.fake))
        values = {"accuracy": right.sum() / actual.sum(), "ece": np.abs(gaps).sum() / actual.sum()}
        if actual.all():
            reals, fakes = (np.bincount(self._rank, weights * side) for side in (~self.fake, self.fake))
            values |= {
                "precision": (right / np.maximum(called, 1e-12)).mean(),
                "recall": (right / actual).mean(),
                "f1": (2 * right / (actual + called)).mean(),
                "auc": (fakes * (reals.cumsum() - reals / 2)).sum() / actual.prod(),
            }
        return {name: float(values[name]) if name in values else None for name in NAMES}

    def intervals(self, clusters: np.ndarray, seed: int = 0) -> dict[str, list[float] | None]:
        """95% intervals from resampling whole clusters: reposts of a picture are not independent evidence."""
        random = np.random.default_rng(seed)
        count = clusters.max() + 1
        draws = [
            self.measures(np.bincount(random.integers(count, size=count), minlength=count)[clusters])
            for _ in range(_RESAMPLES)
        ]
        found = {name: [value for draw in draws if (value := draw[name]) is not None] for name in NAMES}
        return {name: np.percentile(values, [2.5, 97.5]).tolist() if values else None for name, values in found.items()}

    def per_cluster(self, clusters: np.ndarray) -> tuple["Scored", np.ndarray]:
        """One mean score for each cluster and label, and the cluster of each."""
        keys, member = np.unique(2 * clusters + self.fake, return_inverse=True)
        return Scored(keys % 2, np.bincount(member, self.scores) / np.bincount(member)), keys // 2

    def reliability(self) -> tuple[list[float], list[float]]:
        """For each tenth of the score range that has posts, their mean score and the share that is fake."""
        bins = [self._bin == number for number in np.unique(self._bin)]
        return [float(self.scores[b].mean()) for b in bins], [float(self.fake[b].mean()) for b in bins]


def numbered(keys: list) -> np.ndarray:
    """Cluster numbers from 0, the same for equal keys."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])
