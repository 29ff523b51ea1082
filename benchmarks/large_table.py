"""Checking and reporting many cached posts, against only reading them. Usage: TABLE [ROWS...]"""

import shutil
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from common import FAUXTO, machine, timed, write_table
from playwright.sync_api import sync_playwright

import fauxto

posts = list(fauxto.read_posts(sys.argv[1]))
print(f"{machine()}; {len(posts):,} distinct posts, repeated")
with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
    folder = Path(scratch)
    timed(*FAUXTO, "check", write_table(posts, folder / "posts.csv"), "-o", folder / "out.csv")  # Fills the cache.
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    for rows in map(int, sys.argv[2:] or ["50000"]):
        table = write_table(islice(cycle(posts), rows), folder / "posts.csv")
        reading = timed(sys.executable, "-c", "import fauxto, sys; all(fauxto.read_posts(sys.argv[1]))", table)
        for options in ([], ["--report", folder / "report.html"]):
            run = timed(*FAUXTO, "check", table, "-o", folder / "out.csv", *options)
            ratio = run.seconds / reading.seconds
            print(
                f"{rows:,} rows {options[:1]}: {run.seconds:.1f} s, {ratio:.1f}x reading them, {run.gigabytes:.2f} GB"
            )
        page, start = browser.new_page(), time.perf_counter()
        page.goto((folder / "report.html").as_uri())
        page.wait_for_selector(".card")
        seconds, size = time.perf_counter() - start, (folder / "report.html").stat().st_size
        print(f"the report ({size / 1e6:.0f} MB) opens in {seconds:.2f} s")
