"""`fauxto check` against the same encoder through transformers, as whole processes. Usage: TABLE [POSTS]"""

import random
import statistics
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from common import FAUXTO, machine, timed, write_table

import fauxto
from fauxto.posts.pairs import Pairing, lead_pairs

count = int(sys.argv[2]) if len(sys.argv) > 2 else 400
everything = list(fauxto.read_posts(sys.argv[1]))
random.Random(0).shuffle(everything)
posts, seen, pairing = [], set(), Pairing()
for post in everything:
    for text, picture in pairing(post).pairs[:1] if len(posts) < count else ():
        if text and not {text.lower(), picture} & seen:
            seen |= {text.lower(), picture}
            posts.append(replace(post, text=text))

with tempfile.TemporaryDirectory() as scratch:
    folder = Path(scratch)
    table = write_table(posts, folder / "posts.csv")
    single = [*FAUXTO, "check", "--no-cache", "--device", "cpu", "--image", posts[0].images[0], "--text", posts[0].text]
    timed(*single)  # Converts the encoder, if need be.
    alone = statistics.median(timed(*single).seconds for _ in range(5))
    ours = timed(*FAUXTO, "check", table, "-o", folder / "out.csv", "--no-cache", "--device", "cpu")
    theirs = timed(sys.executable, Path(__file__).with_name("transformers_baseline.py"), table, folder / "fp32.npz")
    pictures, texts = np.load(folder / "fp32.npz").values()

checker = fauxto.load(device="cpu")
detector, pairs = checker.detector, lead_pairs(posts)
picture_cosines = (checker.encoders.pictures(detector.encoder).directions([p.picture for p in pairs]) * pictures).sum(1)
text_cosines = (checker.encoders.texts(detector.encoder).directions([p.text for p in pairs]) * texts).sum(1)
flagged = [result.verdict == "suspect" for result in checker.check(posts)]
flagged_fp32 = detector.line[0] * (pictures * texts).sum(1) + detector.line[1] >= 0

print(f"{len(posts)} distinct posts; {machine()}; {'; '.join(checker.encoders.precisions())}")
for name, run in (("fauxto", ours), ("transformers fp32", theirs)):
    print(f"{name}: {run.seconds:.1f} s, {len(posts) / run.seconds:.2f} posts/s, peak {run.gigabytes:.2f} GB")
print(f"speed ratio: {theirs.seconds / ours.seconds:.2f}")
print(f"mean cosine to fp32: pictures {picture_cosines.mean():.4f}, texts {text_cosines.mean():.4f}")
print(f"same verdict as fp32: {np.mean(flagged == flagged_fp32):.3f}")
print(f"one post, median of 5 processes: {alone:.2f} s")
