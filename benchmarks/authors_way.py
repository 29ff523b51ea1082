"""`fauxto check` on a much-reposted table, against the paper's code's way. Usage: TABLE PICTURES

That is CLIP ViT-B/32, a post at a time, with no cache. Random weights take the same time.
"""

import sys
import tempfile
import time
from pathlib import Path

import torch
import transformers
from common import FAUXTO, machine, timed
from PIL import Image

import fauxto

posts = [post for post in fauxto.read_posts(sys.argv[1], sys.argv[2]) if post.images[0].is_file()]
with tempfile.TemporaryDirectory() as scratch:
    ours = timed(*FAUXTO, "check", sys.argv[1], "--images", sys.argv[2], "-o", Path(scratch, "out.csv"), "--no-cache")
model, processor = transformers.CLIPModel(transformers.CLIPConfig()).eval(), transformers.CLIPImageProcessor()
sample, start = posts[::5], time.perf_counter()
for post in sample:
    pixels = processor(Image.open(post.images[0]).convert("RGB"), return_tensors="pt")["pixel_values"]
    with torch.inference_mode():
        model(input_ids=torch.randint(49_000, (1, 77)), pixel_values=pixels)  # OpenAI's CLIP pads every text to 77.
theirs = (time.perf_counter() - start) * len(posts) / len(sample)
print(f"{len(posts):,} posts; {machine()}")
print(f"fauxto, the whole process: {len(posts) / ours.seconds:.1f} posts/s, {theirs / ours.seconds:.1f}x")
print(f"the authors' way, encoding every fifth post: {len(posts) / theirs:.1f} posts/s")
