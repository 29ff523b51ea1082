"""The detector protocol."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np

from fauxto.posts.pairs import Pair


class Judgement(NamedTuple):
    score: float
    """0 to 1, higher is more suspect."""
    reason: str


@dataclass(frozen=True)
class State:
    """All that a detector needs to be rebuilt."""

    kind: str
    settings: dict[str, Any]
    weights: dict[str, np.ndarray] = field(default_factory=dict)


class Detector(Protocol):
    @property
    def picture_encoder(self) -> str | None:
        """An encoder that it has for pictures, if any, so that grouping reposts needs no other."""

    def judge(self, pairs: Sequence[Pair]) -> list[Judgement]:
        """One judgement a pair, whatever other pairs come with it. May raise `UnreadablePictures`."""

    def state(self) -> State: ...
