"""Manipulations that give a post another picture."""

from collections import defaultdict
from typing import Any

import numpy as np

from fauxto.encoders.neighbours import nearest
from fauxto.manipulations.base import Manipulated, Material
from fauxto.manipulations.kinship import NEAR_DUPLICATE
from fauxto.posts.labels import FAKE, REAL
from fauxto.posts.pictures import Picture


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


def same_person_image(material: Material, seed: int) -> Manipulated:
    """The picture of a post from another event that names the same person."""
    random = np.random.default_rng(seed)
    people = {
        number: [material.posts[number].text[e.start : e.end].casefold() for e in entities if e.kind == "PER"]
        for number, entities in material.mentions.items()
    }
    naming: dict[str, list[int]] = defaultdict(list)
    for number, names in people.items():
        for name in names:
            naming[name].append(number)

    def change(number: int) -> dict[str, Any] | None:
        for name in people[number]:
            for pick in random.integers(len(naming[name]), size=30):
                if material.families[other := naming[name][pick]] != material.families[number]:
                    return _picture_of(material, other)
        return None

    return material.altered("PersonIm", FAKE, change)


def real_image(material: Material, seed: int) -> Manipulated:
    """One of the three most similar other pictures among the real posts of the same event. The post stays real."""
    random = np.random.default_rng(seed)
    lenders: dict[str | None, dict[Picture, int]] = defaultdict(dict)
    for number in material.targets:
        lenders[material.posts[number].event].setdefault(material.pairs[number].picture, number)
    lenders.pop(None, None)
    encoder = material.encoders.pictures(material.encoder)
    encoder.encode([picture for pictures in lenders.values() for picture in pictures])
    choices = {}
    for event, pictures in lenders.items():
        numbers = np.array(list(pictures.values()))
        for picture, similar, cosines in zip(pictures, *nearest(encoder.directions(list(pictures)), 50), strict=True):
            choices[event, picture] = numbers[similar[cosines < NEAR_DUPLICATE][:3]]

    def change(number: int) -> dict[str, Any] | None:
        others = choices.get((material.posts[number].event or "", material.pairs[number].picture), ())
        return _picture_of(material, random.choice(others)) if len(others) else None

    return material.altered("RealIm", REAL, change)


def _picture_of(material: Material, number: int) -> dict[str, Any]:
    return {"image": material.posts[number].images[0]}
