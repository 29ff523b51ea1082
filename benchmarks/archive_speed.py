"""What an archive costs `check`, and a shortlist among a million vectors. Usage: NEWS_TABLE [POSTS]"""

import random
import resource
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import FAUXTO, gigabytes, machine, timed, write_table
from edits import EDITS, reposted
from PIL import Image

import fauxto
from fauxto.archive.shortlist import Shortlist

count, chance = int(sys.argv[2]) if len(sys.argv) > 2 else 200, random.Random(0)
news = list(fauxto.read_posts(sys.argv[1]))
chance.shuffle(news)
print(machine())
with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch)
    archived, posts = news[:7000], news[7000:][: count * 3 // 4]
    fauxto.Archive(folder / "archive", create=True).add(archived)
    for post in archived[: count // 4]:
        path = folder / f"{len(posts)}.jpg"
        path.write_bytes(reposted(Image.open(post.images[0]).convert("RGB"), chance.choice(list(EDITS)), chance))
        posts.append(replace(post, image=path, text=f"Look: {post.text}"))
    check = [*FAUXTO, "check", write_table(posts, folder / "posts.csv"), "-o", folder / "out.csv", "--no-cache"]
    plain, weighed = timed(*check), timed(*check, "--archive", folder / "archive")
print(f"{len(posts)} posts, a quarter of them reposts, against {len(archived):,} records")
print(
    f"{plain.seconds:.1f} s without, {weighed.seconds:.1f} s with: {1 - plain.seconds / weighed.seconds:.0%} less speed"
)

# Clustered, as pictures are by topic. A query is a stored vector under as much noise as a screenshot adds.
numbers = np.random.default_rng(0)
topics = numbers.standard_normal((5000, 768), np.float32)
shortlist, queries = Shortlist(np.zeros(768)), {}
start = time.perf_counter()
for first in range(0, 1_000_000, 20_000):
    vectors = topics[numbers.integers(len(topics), size=20_000)] + 1.5 * numbers.standard_normal(
        (20_000, 768), np.float32
    )
    shortlist.add(list(range(first, first + 20_000)), vectors)
    queries |= {first + n: vectors[n] + 3 * numbers.standard_normal(768) for n in range(4)}
built, start = time.perf_counter() - start, time.perf_counter()
found = [key in dict(shortlist.search(query, 8)) for key, query in queries.items()]
each, start = (time.perf_counter() - start) / len(queries), time.perf_counter()
for _ in range(50):
    np.argmax(vectors @ vectors[0])
scan = time.perf_counter() - start
print(f"a million vectors: built in {built:.0f} s; {each * 1000:.2f} ms a shortlist, {scan / each:.0f}x a plain scan")
print(f"right vector shortlisted: {np.mean(found):.3f}")
print(f"peak memory: {gigabytes(resource.getrusage(resource.RUSAGE_SELF)):.2f} GB")
