"""Comma-, semicolon- and tab-separated text, read so that one bad line never takes others with it."""

import csv
from collections import deque
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import TextIO

from fauxto import limits
from fauxto.errors import FauxtoError
from fauxto.posts.columns import Columns

TITLE_ROWS = 100
"""How far down a header is looked for."""

csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))


def require_short_lines(path: Path) -> None:
    """Before anything holds the file in memory."""
    with path.open(encoding="latin-1", newline="") as file:
        while line := file.readline(limits.LINE_BYTES + 1):
            if len(line) > limits.LINE_BYTES:
                raise FauxtoError(f"A line of the table is over the limit of {limits.LINE_BYTES:,} bytes.")


def records(file: TextIO, columns: Columns) -> Iterator[list[str]]:
    """The header, then every row."""
    source = iter(file)
    widest: list[str] = []
    for line in islice(source, TITLE_ROWS):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=delimiter != "\t"), [])
            if columns.is_header(cells):
                yield cells
                padded = all(part.startswith(" ") for part in line.split(delimiter)[1:])
                yield from _rows(source, delimiter, len(cells), padded)
                return
            if len(cells) > len(widest) and len(widest) < 2:
                widest = cells
    raise columns.no_header(widest)


def _rows(source: Iterator[str], delimiter: str, width: int, padded: bool) -> Iterator[list[str]]:
    """Read quotes as CSV does, except on a line where they turn out to be part of the text."""
    again: deque[str] = deque()
    taken: list[str] = []

    def next_line() -> str | None:
        line = again.popleft() if again else next(source, None)
        if line is not None:
            taken.append(line)
        return line

    while True:
        taken.clear()
        reader = csv.reader(iter(next_line, None), delimiter=delimiter, strict=True, skipinitialspace=padded)
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error:
            cells = None
        if cells is None or (delimiter == "\t" and _are_whole_rows(taken, width)):
            cells = taken[0].rstrip("\r\n").split(delimiter)
            again.extendleft(reversed(taken[1:]))
        yield cells


def _are_whole_rows(taken: list[str], width: int) -> bool:
    return len(taken) > 1 and taken[0].count("\t") == taken[-1].count("\t") == width - 1
