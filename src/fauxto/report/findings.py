"""Findings as a page, as JSON and as Markdown."""

import base64
import json

from fauxto.files import PathLike, whole
from fauxto.findings import Findings
from fauxto.report.page import render, thumbnails


def write_page(findings: Findings, path: PathLike) -> None:
    paths = list({example.picture for examples in findings.examples.values() for example in examples})
    plots = {
        plot.title: f"data:image/svg+xml;base64,{base64.b64encode(plot.svg().encode()).decode()}"
        for plot in findings.plots
    }
    with whole(path) as draft:
        pictures = dict(zip(paths, thumbnails(paths), strict=True))
        draft.write_bytes(
            render("findings.html", title=findings.title, findings=findings, plots=plots, pictures=pictures)
        )


def write_json(findings: Findings, path: PathLike) -> None:
    with whole(path) as draft:
        draft.write_text(json.dumps(findings.data, indent=2) + "\n")


def write_markdown(findings: Findings, path: PathLike) -> None:
    lines = [f"# {findings.title}", "", *findings.notes]
    for table in findings.tables:
        rows = [table.header, ["---"] * len(table.header), *table.cells()]
        lines += ["", f"## {table.title}", "", *(f"| {' | '.join(row)} |" for row in rows), "", table.note]
    with whole(path) as draft:
        draft.write_text("\n".join(lines) + "\n", encoding="utf-8")
