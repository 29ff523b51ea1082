"""Manipulations that give a post another picture."""

from typing import Any

import numpy as np

from fauxto.encoders.neighbours import nearest
from fauxto.manipulations.base import Manipulated, Material
from fauxto.posts.labels import FAKE


def fake_image(material: Material, seed: int) -> Manipulated:
    """A random picture from another event. Each distinct picture is as likely, however often it was reposted."""
    random = np.random.default_rng(seed)
    lenders = np.array(list({pair.picture: number for number, pair in enumerate(material.pairs)}.values()))
    lenders = lenders[np.argsort(material.families[lenders], kind="stable")]
    family_of = material.families[lenders]

    def change(number: int) -> dict[str, Any] | None:
        start, stop = np.searchsorted(family_of, material.families[number] + np.array([0, 1], family_of.dtype))
        if stop - start == len(lenders):
            return None
        pick = random.integers(len(lenders) - (stop - start))
        return _picture_of(material, lenders[pick if pick < start else pick + stop - start])

    return material.altered("FakeIm", FAKE, change)


def same_topic_image(material: Material, seed: int) -> Manipulated:
    """The picture of one of the three most similar texts from another event."""
    random = np.random.default_rng(seed)
    texts = material.encoders.texts(material.encoder).directions([pair.text for pair in material.pairs])
    similar, _ = nearest(texts, 50)

    def change(number: int) -> dict[str, Any] | None:
        others = similar[number][material.families[similar[number]] != material.families[number]]
        return _picture_of(material, random.choice(others[:3])) if len(others) else None

    return material.altered("TopicIm", FAKE, change)


def _picture_of(material: Material, number: int) -> dict[str, Any]:
    return {"image": material.posts[number].images[0]}
