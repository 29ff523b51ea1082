"""Nearest neighbours among vectors of length 1."""

import numpy as np

_EXACT_UP_TO = 30_000


def nearest(vectors: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """For each vector, the positions and cosines of the nearest ones, best first. It is among them itself."""
    count = min(count, len(vectors))
    if len(vectors) > _EXACT_UP_TO:
        from fauxto.encoders.safe_usearch import Index

        index = Index(ndim=vectors.shape[1], metric="cos", dtype="i8")
        index.add(np.arange(len(vectors)), vectors, threads=1)  # More threads would make it unrepeatable.
        found = index.search(vectors, count)
        missing = np.arange(count) >= found.counts[:, None]  # type: ignore[union-attr]
        itself = np.arange(len(vectors))[:, None]
        return np.where(missing, itself, found.keys.astype(np.int64)), np.where(missing, 1, 1 - found.distances)
    positions, cosines = [], []
    for start in range(0, len(vectors), 512):
        block = vectors[start : start + 512] @ vectors.T
        best = np.argpartition(-block, count - 1, axis=1)[:, :count]
        best = np.take_along_axis(best, np.argsort(-np.take_along_axis(block, best, 1), axis=1, kind="stable"), 1)
        positions.append(best)
        cosines.append(np.take_along_axis(block, best, 1))
    return np.concatenate(positions), np.concatenate(cosines)
