"""Each command as a whole process, on cached vectors, against reading the same table. Usage: TABLE [ROWS...]

The rows repeat 400 pictures and 2,000 texts. Then new 12-megapixel photographs, through each interface.
"""

import statistics
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import FAUXTO, distinct_posts, machine, timed, write_table
from PIL import Image

import fauxto
from fauxto.posts.writing import write_rows

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from serving import Server

posts = distinct_posts(sys.argv[1], 2000)
scratch = tempfile.TemporaryDirectory()
folder = Path(scratch.name)
print(machine())
print(f"--help: {statistics.median(timed(*FAUXTO, '--help').seconds for _ in range(9)):.2f} s")
for rows in map(int, sys.argv[2:] or ["1", "1000", "100000"]):
    table, here = folder / f"{rows}.csv", folder / str(rows)
    write_rows(
        (
            {
                "text": posts[(n + n // 2000) % 2000].text,
                "image": str(posts[n % 400].images[0]),
                "label": ("real", "fake")[n % 2],
            }
            for n in range(rows)
        ),
        table,
    )
    commands = {
        "check": ["check", table, "-o", here / "out.csv"],
        "archive add": ["archive", "add", table, "--archive", here / "archive"],
        "archive search": ["archive", "search", posts[0].images[0], "--archive", here / "archive"],
        "evaluate": ["evaluate", table],
        "audit": ["audit", table],
        "stress": ["stress", table, "--manipulations", "FakeIm,TopicIm"],
        "augment": ["augment", table, "--manipulations", "FakeIm", "-o", here / "augmented"],
        "train": ["train", table, "-o", here / "detector"],
    }
    timed(*FAUXTO, *commands["check"])  # Fills the cache.
    python = "import fauxto, sys; posts = fauxto.read_posts(sys.argv[1]); "
    reading = timed(sys.executable, "-c", python + "all(posts)", table).seconds
    runs = {"the API's check": [sys.executable, "-c", python + "all(fauxto.load().check(posts))", table]}
    runs |= {name: [*FAUXTO, *command] for name, command in list(commands.items())[: 3 if rows == 1 else None]}
    print(f"{rows:,} rows; reading them takes {reading:.2f} s")
    for name, command in runs.items():
        run = timed(*command)
        print(f"  {name}: {run.seconds:.1f} s, {run.seconds / reading:.1f}x, {run.gigabytes:.2f} GB", flush=True)

with Server("--archive", folder / "cached") as server:
    start = time.perf_counter()
    for part in range(10):
        numbers = range(100 * part, 100 * part + 100)
        files = [("image", ("a.jpg", posts[n % 400].images[0].read_bytes())) for n in numbers]
        texts = {"text": [posts[n].text for n in numbers]}
        server.client.post("/v1/check/batch", data=texts, files=files).raise_for_status()
    print(f"1,000 rows over HTTP, in batches of 100: {time.perf_counter() - start:.1f} s")

small, large, grain = posts[400:424], [], np.random.default_rng(0).integers(-6, 7, (3000, 4000, 1), np.int16)
for number, post in enumerate(small):
    pixels = np.asarray(Image.open(post.images[0]).convert("RGB").resize((4000, 3000))) + grain
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(path := folder / f"{number}.jpg", quality=92)
    large.append(replace(post, image=path))
checker = fauxto.load(cache=False)
checker.check_one("warm", posts[0].images[0])
with Server("--archive", folder / "archive", "--no-cache") as server:
    for name, run in {
        "the command line": lambda posts: timed(
            *FAUXTO, "check", write_table(posts, folder / "t.csv"), "--json", "--no-cache"
        ),
        "the API": lambda posts: list(checker.check(posts)),
        "HTTP, one at a time": lambda posts: [
            server.check(post.text, post.images[0]).raise_for_status() for post in posts
        ],
    }.items():
        seconds = []
        for each in (small, [replace(post, text=f"{post.text}.") for post in large]):
            start = time.perf_counter()
            run(each)
            seconds.append(time.perf_counter() - start)
        print(f"12 MP, {name}: {seconds[1] / len(large):.2f} s a post, {seconds[1] / seconds[0]:.2f}x small ones")
