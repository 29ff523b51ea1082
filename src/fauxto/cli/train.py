"""`fauxto train`."""

from pathlib import Path
from typing import Annotated

import typer

from fauxto.cli import options


def train(
    posts: options.Posts,
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder for the detector.")],
    model: Annotated[str, typer.Option(help="What to train.")] = "mismatch",
    encoder: Annotated[str | None, typer.Option(help="A CLIP or SigLIP checkpoint.")] = None,
    about: Annotated[str | None, typer.Option(help="The data's source and terms, for the card.")] = None,
    seed: options.Seed = 0,
    images: options.Images = None,
) -> None:
    """Fit a detector to your own posts."""
    from fauxto.training.train import train

    results = train(options.read(posts, images, None, None, None), output, encoder=encoder, seed=seed, about=about)
    for name, value in results.items():
        options.out.print(f"{name}: {value:.3f}")
