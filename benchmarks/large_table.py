"""Checking, reporting and reviewing many cached posts, against only reading them. Usage: TABLE [ROWS...]

Every row is a distinct post: 400 pictures and 2,000 texts, paired in different ways.
"""

import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

from common import FAUXTO, distinct_posts, machine, timed, write_table
from playwright.sync_api import sync_playwright

from fauxto import Post

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from serving import Server

posts = distinct_posts(sys.argv[1], 2000)


def table_of(rows):
    picks = random.Random(0).sample(range(400 * len(posts)), rows)
    return write_table((Post(posts[pick // 400].text, posts[pick % 400].image) for pick in picks), folder / "posts.csv")


def opening(url, selector):
    page, start = browser.new_page(), time.perf_counter()
    page.goto(url)
    page.wait_for_selector(selector)
    seconds = time.perf_counter() - start
    page.close()
    return f"opens in {seconds:.2f} s"


print(machine())
with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
    folder = Path(scratch)
    results, report = folder / "out.csv", folder / "report.html"
    timed(*FAUXTO, "check", table_of(20_000), "-o", results, "--report", report)  # Fills the cache.
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    for rows in map(int, sys.argv[2:] or ["50000", "100000", "500000"]):
        table = table_of(rows)
        reading = timed(sys.executable, "-c", "import fauxto, sys; all(fauxto.read_posts(sys.argv[1]))", table)
        for options in ([], ["--report", report]):
            run = timed(*FAUXTO, "check", table, "-o", results, *options)
            ratio, rate = run.seconds / reading.seconds, rows / run.seconds
            print(f"{rows:,} rows {options[:1]}: {rate:,.0f}/s, {ratio:.1f}x reading, {run.gigabytes:.2f} GB")
        print(f"the report ({report.stat().st_size / 1e6:.0f} MB)", opening(report.as_uri(), ".card"), flush=True)
        if rows <= 100_000:
            with Server("--archive", folder / f"archive-{rows}", "--posts", results) as server:
                start = time.perf_counter()
                server.loaded()
                print(
                    f"the review queue loads in {time.perf_counter() - start:.1f} s, and",
                    opening(server.url, "#posts li"),
                )
