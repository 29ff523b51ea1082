"""Options that several commands share, and the terminal."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from fauxto.errors import FauxtoError

if TYPE_CHECKING:
    from fauxto.posts.reading import PostTable

# No markup: users' text is printed as it is.
out = Console(markup=False, highlight=False, emoji=False, width=None if sys.stdout.isatty() else 160)
err = Console(markup=False, highlight=False, emoji=False, stderr=True, soft_wrap=True)

_READING = "Reading the table"
Posts = Annotated[Path, typer.Argument(help="A table with text and image columns.", show_default=False)]
Images = Annotated[
    Path | None, typer.Option(help="A folder to find pictures in, subfolders included.", rich_help_panel=_READING)
]
Column = Annotated[
    list[str] | None,
    typer.Option(metavar="ROLE=NAME", help="Name a column, as in text=Wortlaut. Repeatable.", rich_help_panel=_READING),
]
Labels = Annotated[
    str | None,
    typer.Option(help="What other labels mean, as in 0=fake,1=real,humor=skip.", rich_help_panel=_READING),
]
Encoding = Annotated[str | None, typer.Option(help="The text encoding, as in cp1251.", rich_help_panel=_READING)]
Sheet = Annotated[str | None, typer.Option(help="The sheet of a workbook.", rich_help_panel=_READING)]
Fetch = Annotated[bool, typer.Option("--fetch", help="Download pictures that are links.", rich_help_panel=_READING)]
AllowPrivate = Annotated[
    bool, typer.Option("--allow-private", help="Let --fetch reach private addresses.", rich_help_panel=_READING)
]
DetectorName = Annotated[str, typer.Option("--detector", help="`default`, or a folder from `fauxto train`.")]
Device = Annotated[str, typer.Option(help="auto, cpu, cuda or mps.")]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither read nor write embeddings.")]
Seed = Annotated[int, typer.Option(min=0, help="Fixes every random choice.")]
PaperEncoders = Annotated[bool, typer.Option("--paper-encoders", help="Use CLIP ViT-B/32, CLIP RN50x4 and VGG-19.")]
Patience = Annotated[
    int | None, typer.Option(min=1, help="Stop after this many epochs without a lower validation loss.")
]
Likeness = Annotated[str, typer.Option("--encoder", help="Tells which pictures and texts are alike.")]
Ner = Annotated[str, typer.Option(help="A hub model or folder that tags entities, or spacy:PIPELINE.")]


def reader(
    images: Path | None,
    column: list[str] | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    labels: str | None = None,
    *,
    fetch: bool = False,
    allow_private: bool = False,
    base: str | None = None,
) -> Callable[[Path], "PostTable"]:
    from fauxto.posts.finder import Remote
    from fauxto.posts.reading import read_posts

    if allow_private and not fetch:
        raise FauxtoError("--allow-private is for --fetch.")
    return partial(
        read_posts,
        images=images,
        columns=_pairs(column or [], "--column text=NAME"),
        labels=_pairs(labels.split(",") if labels else [], "--labels 0=fake,1=real"),
        encoding=encoding,
        sheet=sheet,
        remote=Remote(fetch, allow_private, base),
    )


def _pairs(items: list[str], example: str) -> dict[str, str]:
    for item in items:
        if "=" not in item:
            raise FauxtoError(f"{item!r} needs an equals sign, as in {example}.")
    return {key.strip(): value.strip() for key, _, value in (item.partition("=") for item in items)}


def require_distinct(*paths: Path | None) -> None:
    """So that no output replaces an input or another output."""
    seen: list[Path] = []
    for path in filter(None, paths):
        if any(
            path.resolve() == other.resolve() or (path.exists() and other.exists() and path.samefile(other))
            for other in seen
        ):
            raise FauxtoError(f"{path} is named twice, and would be overwritten. Choose another name for the output.")
        seen.append(path)


def printable(text: str) -> str:
    """Without the control characters that could drive a terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
