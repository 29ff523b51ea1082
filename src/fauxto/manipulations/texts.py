"""Manipulations that change or remove what a text names."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np
import regex

from fauxto.entities.lexicon import Lexicon, event_kinds
from fauxto.entities.spans import NAMES, Entity, event_name
from fauxto.manipulations.base import Manipulated, Material
from fauxto.posts.labels import FAKE
from fauxto.posts.text import blanked, clean

_ARTICLE = regex.compile(r"(?r)\b([Aa])n? (#?)$")
_HASHTAG_START = regex.compile(r"(?r)#\w*$")
_LEAD_IN = regex.compile(r"(?ri)(?:\b(?:in|at|of|on|from|during|after|near|by) )?(?:\bthe )?#?$")


def event_replacement(material: Material, seed: int) -> Manipulated:
    """Replace the post's event by another or, where the text doesn't name it, each entity by one of its type."""
    return _replacing(material, seed, "EvtRep", lambda number, _: material.mentions[number])


def name_swap(material: Material, seed: int) -> Manipulated:
    """Replace one person, place or organisation."""
    return _replacing_one(material, seed, "NameRep", NAMES)


def place_swap(material: Material, seed: int) -> Manipulated:
    return _replacing_one(material, seed, "PlaceRep", ("LOC",))


def date_swap(material: Material, seed: int) -> Manipulated:
    return _replacing_one(material, seed, "DateRep", ("WEEKDAY", "MONTH", "YEAR"))


def kind_swap(material: Material, seed: int) -> Manipulated:
    """Replace one kind of event by another, as a flood by a riot."""
    random = np.random.default_rng(seed)
    words, kinds = list(event_kinds()), list(event_kinds().values())
    lexicon = Lexicon(words)
    found = {number: lexicon.find(blanked(material.posts[number].text)) for number in material.targets}
    pool = [each.entry for entries in found.values() for each in entries]

    def change(number: int) -> dict[str, Any] | None:
        if not found[number]:
            return None
        text, (start, end, _) = material.posts[number].text, found[number][random.integers(len(found[number]))]
        named = {kinds[each.entry] for each in found[number]}
        new = next(
            (words[entry] for pick in random.integers(len(pool), size=30) if kinds[entry := pool[pick]] not in named),
            None,
        )
        return {"text": _spliced(text[:start], text[start:end], new, text[end:])} if new else None

    return material.altered("KindRep", FAKE, change)


def event_removal(material: Material, seed: int) -> Manipulated:
    """Take the event out. Only a person can tell whether the post is still true, so it has no label."""

    def change(number: int) -> dict[str, Any] | None:
        text = original = material.posts[number].text
        for entity in reversed(material.mentions[number]):
            before, after = text[: entity.start], regex.sub(r"^['’]s\b", "", text[entity.end :])
            text = before + after if after[:1].isalnum() else _LEAD_IN.sub("", before, 1) + after
        text = regex.sub(r" +(?=[ .,!?:;])", "", text).lstrip(" ,:;").rstrip()
        return {"text": text} if material.mentions[number] and clean(text) not in ("", clean(original)) else None

    return material.altered("EvtRem", None, change)


def _replacing_one(material: Material, seed: int, name: str, kinds: tuple[str, ...]) -> Manipulated:
    def one(number: int, random: np.random.Generator) -> list[Entity]:
        text = material.posts[number].text
        found = [entity for entity in material.mentions[number] if entity.kind in kinds]
        chosen = found[random.integers(len(found))] if found else None
        return [each for each in found if chosen and text[each.start : each.end] == text[chosen.start : chosen.end]]

    return _replacing(material, seed, name, one)


def _replacing(
    material: Material, seed: int, name: str, choose: Callable[[int, np.random.Generator], list[Entity]]
) -> Manipulated:
    random = np.random.default_rng(seed)
    pools: dict[str, list[str]] = defaultdict(list)
    for number, entities in material.mentions.items():
        for entity in entities:
            if entity.kind != "EVENT" or not material.posts[number].event:
                pools[entity.kind].append(material.posts[number].text[entity.start : entity.end])
    pools["EVENT"] += sorted({event_name(post.event) for post in material.posts} - {""})

    def draw(kind: str, taken: str) -> str | None:
        """As often as the corpus uses it, so that a rare name is no sign of a fake."""
        for pick in random.integers(len(pools[kind]), size=30) if pools[kind] else ():
            if not set(_words(pools[kind][pick])) & set(_words(taken)):
                return pools[kind][pick]
        return None

    def change(number: int) -> dict[str, Any] | None:
        post = material.posts[number]
        text, drawn = post.text, {}
        for entity in reversed(choose(number, random)):
            old = text[entity.start : entity.end]
            key = (entity.kind, "" if entity.kind == "EVENT" and post.event else old.casefold())
            if key not in drawn:
                drawn[key] = draw(entity.kind, f"{old} {event_name(post.event) if entity.kind == 'EVENT' else ''}")
            if new := drawn[key]:
                text = _spliced(text[: entity.start], old, new, text[entity.end :])
        return {"text": text} if text != post.text else None

    return material.altered(name, FAKE, change)


def _words(text: str) -> list[str]:
    return regex.findall(r"\w+", text.casefold())


def _spliced(before: str, old: str, new: str, after: str) -> str:
    """Put `new` where `old` stood, in its case, joined up inside a hashtag, and after the right article."""
    if old.islower():
        new = new.lower()
    elif old.isupper() and (len(old) > 4 or (before + after).isupper()):
        new = new.upper()
    elif new.islower() or (new.isupper() and len(new) > 4):
        new = new.title()
    if _HASHTAG_START.search(before):
        new = regex.sub(r"\W", "", new)
    article = r"\1n \2" if regex.match(r"(?i)[aeio]|u(?!n[i.]|[sk]\b|\.|k)", new) else r"\1 \2"
    return _ARTICLE.sub(article, before, 1) + new + after
