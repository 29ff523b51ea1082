"""VNME: labelled posts and real news pairs, with fakes made from both (the paper's Table 3)."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from fauxto.encoders import registry
from fauxto.encoders.encoder import Encoders
from fauxto.errors import FauxtoError
from fauxto.files import PathLike, whole_folder
from fauxto.findings import Findings, Table
from fauxto.manipulations.base import Material
from fauxto.manipulations.catalogue import named
from fauxto.posts.labels import FAKE, REAL, labelled, understood
from fauxto.posts.pairs import usable
from fauxto.posts.post import Post
from fauxto.posts.writing import post_row, write_rows
from fauxto.training.splits import split

VARIANTS = {"vnme-img": ("FakeIm",), "vnme-evt": ("EvtRep",), "vnme-all": ("EvtRep", "FakeIm")}
_ORIGINAL = "none"


def augment(
    posts: Iterable[Post] | None,
    news: Iterable[Post] | None,
    output: PathLike,
    *,
    valid: Iterable[Post] | None = None,
    news_valid: Iterable[Post] | None = None,
    variants: Mapping[str, Sequence[str]] = VARIANTS,
    seed: int = 0,
    encoder: str = registry.DEFAULT,
    ner: str = registry.TAGGER,
    encoders: Encoders | None = None,
) -> Findings:
    """Write `train.csv` and `valid.csv` for each variant in a new folder, and return their counts.

    Each corpus is split first, unless its validation part is given, and manipulated within each split.
    variants: a folder name for each choice of manipulations.
    """
    encoders = encoders or Encoders()
    wanted = {variant: named(names) for variant, names in variants.items()}
    with whole_folder(output) as draft:
        parts: dict[tuple[str, str], list[Post]] = {}
        for corpus, given, held_out, read in (("news", news, news_valid, _real), ("posts", posts, valid, labelled)):
            if given is not None:
                training = usable(read(given))
                halves = (
                    split(training, encoders.pictures(encoder), seed)
                    if held_out is None
                    else (training, usable(read(held_out)))
                )
                parts[corpus, "train"], parts[corpus, "valid"] = halves
        if not parts:
            raise FauxtoError("Give labelled posts, a corpus of real news pairs (--news), or both.")
        sets: list[tuple[str, str, str, list[Post], int, list[str]]] = []
        for (corpus, side), part in parts.items():
            sets.append((corpus, side, _ORIGINAL, part, 0, list(wanted)))
            material = Material(part, encoders, encoder, ner)
            for manipulation in dict.fromkeys(each for chosen in wanted.values() for each in chosen):
                made = manipulation(material, seed)
                if any(post.label is None for post in made.posts):
                    raise FauxtoError(f"{made.name} gives posts no label, so it can't be trained on.")
                sets.append(
                    (
                        corpus,
                        side,
                        made.name,
                        made.posts,
                        made.skipped,
                        [v for v in wanted if manipulation in wanted[v]],
                    )
                )
        for variant in wanted:
            for wanted_side in ("train", "valid"):
                rows = (
                    post_row(post) | {"corpus": corpus, "manipulation": name}
                    for corpus, side, name, members, _, used_in in sets
                    if side == wanted_side and variant in used_in
                    for post in members
                )
                write_rows(rows, draft / variant / f"{wanted_side}.csv")
    counts = [
        {
            "corpus": corpus,
            "split": side,
            "manipulation": name,
            FAKE: labels[FAKE],
            REAL: labels[REAL],
            "skipped": skipped,
            "in": ", ".join(used_in),
        }
        for corpus, side, name, members, skipped, used_in in sets
        for labels in [Counter(post.label for post in members)]
    ]
    header = ("Corpus", "Split", "Manipulation", "Fake", "Real", "Couldn't be manipulated", "In")
    table = Table("Posts by manipulation", header, [list(row.values()) for row in counts])
    return Findings("Augmented training sets", {"counts": counts}, tables=[table])


def _real(news: Iterable[Post]) -> list[Post]:
    return [replace(post, label=REAL) for post in understood(news) if post.label != FAKE]
