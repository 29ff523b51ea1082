"""The ranked report: a card for each picture, most suspect first."""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from fauxto.files import PathLike, whole
from fauxto.posts.post import Result
from fauxto.report.page import render, thumbnails

POSTS = 100_000
"""The page lists this many posts at most, the highest scores, and this many errors."""
PICTURES = 2_000
"""Cards further down than this give their picture's file name only."""
_TEXT = 1_000


class _Entry(NamedTuple):
    score: float
    id: str
    verdict: str
    text: str
    reasons: tuple[str, ...]
    group: str
    picture: Path


class Report:
    """Takes results as they stream by, in bounded memory."""

    def __init__(self, title: str = "Fauxto report") -> None:
        self._title = title
        self._entries: list[_Entry] = []
        self._errors: list[tuple[str, str, str]] = []
        self._counts: Counter[str] = Counter()

    def collect(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            self.add(result)
            yield result

    def add(self, result: Result) -> None:
        self._counts[result.verdict or "error"] += 1
        text = result.post.text if len(result.post.text) <= _TEXT else f"{result.post.text[:_TEXT]}…"
        if result.score is not None and result.verdict and result.group and result.picture:
            entry = _Entry(result.score, result.id, result.verdict, text, result.reasons, result.group, result.picture)
            self._entries.append(entry)
            if len(self._entries) == 2 * POSTS:
                self._rank()
        elif len(self._errors) < POSTS:
            self._errors.append((result.id, text, result.error or ""))

    def html(self) -> bytes:
        self._rank()
        groups: dict[str, list[_Entry]] = {}
        for entry in self._entries:
            groups.setdefault(entry.group, []).append(entry)
        reasons: dict[str, int] = {}
        cards = [
            {
                "name": entries[0].picture.name,
                "posts": [
                    (*entry[:4], [reasons.setdefault(reason, len(reasons)) for reason in entry.reasons])
                    for entry in entries
                ],
            }
            for entries in groups.values()
        ]
        pictures = thumbnails([entries[0].picture for entries in groups.values()][:PICTURES])
        data = {"cards": cards, "pictures": pictures, "reasons": list(reasons), "errors": self._errors}
        left_out = self._counts.total() - len(self._entries) - len(self._errors)
        return render("queue.html", title=self._title, counts=self._counts, data=data, left_out=left_out)

    def _rank(self) -> None:
        self._entries.sort(key=lambda entry: -entry.score)
        del self._entries[POSTS:]


def write_report(results: Iterable[Result], path: PathLike, title: str = "Fauxto report") -> None:
    """Write results as one HTML page that needs no other file."""
    with whole(path) as draft:
        report = Report(title)
        for result in results:
            report.add(result)
        draft.write_bytes(report.html())
