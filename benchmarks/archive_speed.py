"""What an archive costs `check`. Usage: NEWS_TABLE [POSTS]"""

import random
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from common import FAUXTO, machine, timed, write_table
from edits import EDITS, reposted
from PIL import Image

import fauxto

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
