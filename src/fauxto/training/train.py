"""From posts to a detector folder."""

import json
import logging
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from fauxto.detectors import store
from fauxto.detectors.designs import DESIGNS, Blueprint
from fauxto.detectors.majority import Majority
from fauxto.detectors.vote import Vote
from fauxto.encoders import checkpoints, registry
from fauxto.encoders.encoder import Encoders
from fauxto.errors import FauxtoError
from fauxto.files import PathLike, require_new
from fauxto.plots import Plot
from fauxto.posts.labels import FAKE, REAL, labelled, understood
from fauxto.posts.pairs import usable
from fauxto.posts.post import THRESHOLD, Post
from fauxto.training.card import card
from fauxto.training.splits import split

log = logging.getLogger("fauxto")


@dataclass(frozen=True)
class Recipe:
    """What to train, and how. Where a setting is None, the model's own applies."""

    model: str = "mismatch"
    encoder: str | None = None
    text_encoder: str | None = None
    paper_encoders: bool = False
    freeze: bool = False
    epochs: int | None = None
    batch: int | None = None
    learning_rate: float | None = None
    patience: int | None = None
    max_per_picture: int | None = None
    """Keep a random sample of at most this many posts for each picture."""
    seed: int = 0


def train(
    posts: Iterable[Post],
    output: PathLike,
    recipe: Recipe | None = None,
    *,
    valid: Iterable[Post] | None = None,
    about: str | None = None,
    encoders: Encoders | None = None,
) -> dict[str, float]:
    """Fit a detector, save it in a new folder, and return its results on the validation posts.

    valid: without it, a fifth of the posts is held out, by event and picture.
    about: the data's source and terms, for the card.
    """
    recipe, encoders = recipe or Recipe(), encoders or Encoders()
    require_new(output)
    blueprint = None
    if recipe.model not in ("mismatch", "majority"):
        blueprint = Blueprint.of(
            recipe.model, recipe.encoder, recipe.text_encoder, recipe.paper_encoders, recipe.freeze
        )
    encoder = checkpoints.resolve(recipe.encoder or registry.DEFAULT)
    training = _ready(posts, recipe)
    if valid is None:
        training, validation = split(training, encoders.pictures(encoder), recipe.seed)
        log.info("Held out %d of %d posts for validation.", len(validation), len(training) + len(validation))
    else:
        validation = _ready(valid, recipe)
    if recipe.model != "mismatch" and {post.label for post in training} != {FAKE, REAL}:
        raise FauxtoError(f"{recipe.model} needs both fake and real posts. `fauxto augment` can make fakes.")

    def save(detector: Any, settings: dict[str, Any], results: dict[str, float], **files: str) -> dict[str, float]:
        text = card(recipe.model, settings, {"training": training, "validation": validation}, results, about)
        store.save(detector, output, {"README.md": text + files.pop("card_end", ""), **files})
        return results

    if recipe.model == "mismatch":
        from fauxto.training.mismatch import fit_mismatch

        detector, results = fit_mismatch(training, validation, encoder, encoders, recipe.seed)
        return save(detector, {"encoder": encoder, "seed": recipe.seed}, results)
    if blueprint is None:
        share = sum(post.label == FAKE for post in training) / len(training)
        right = sum((post.label == FAKE) == (share >= THRESHOLD) for post in validation)
        return save(Majority(share), {"share of fakes": f"{share:.3f}"}, {"accuracy": right / len(validation)})

    from fauxto.training.classifier import fit_classifier
    from fauxto.training.loop import Schedule

    design = DESIGNS[recipe.model]
    schedule = Schedule(
        recipe.epochs or design.epochs,
        recipe.batch or design.batch,
        recipe.learning_rate or design.rate,
        recipe.patience,
        recipe.seed,
    )
    learned, history, resume = fit_classifier(training, validation, blueprint, schedule, encoders)
    curves = {name: values for name, values in asdict(history).items() if isinstance(values, list)}
    epochs = list(range(1, len(history.training_loss) + 1))
    losses = {"training": (epochs, history.training_loss), "validation": (epochs, history.validation_loss)}
    results = save(
        learned,
        asdict(blueprint)
        | asdict(schedule)
        | {"max_per_picture": recipe.max_per_picture, "epoch kept": history.best + 1},
        {"loss": history.validation_loss[history.best], "accuracy": history.validation_accuracy[history.best]},
        card_end="\n![Learning curves](curves.svg)\n",
        **{"curves.json": json.dumps(curves), "curves.svg": Plot("Learning curves", "Epoch", "Loss", losses).svg()},
    )
    resume.unlink(missing_ok=True)
    return results


def ensemble(detectors: Sequence[PathLike], output: PathLike) -> None:
    """Save a majority vote of saved detectors. It holds copies of them."""
    if len(detectors) < 2:
        raise FauxtoError("A vote needs at least two detectors.")
    encoders = Encoders()
    vote = Vote([store.load(detector, encoders) for detector in detectors])
    cards = [store.card_of(detector) for detector in detectors]
    heading = f"# Fauxto detector: a majority vote of {len(cards)}\n\nThe members' cards follow.\n"
    store.save(vote, output, {"README.md": "\n---\n\n".join([heading, *cards])})


def _ready(posts: Iterable[Post], recipe: Recipe) -> list[Post]:
    kept = usable(understood(posts) if recipe.model == "mismatch" else labelled(posts))
    if recipe.max_per_picture is None:
        return kept
    random.Random(recipe.seed).shuffle(kept)
    seen: Counter[object] = Counter()
    sample = []
    for post in kept:
        seen[post.images] += 1
        if seen[post.images] <= recipe.max_per_picture:
            sample.append(post)
    return sample
