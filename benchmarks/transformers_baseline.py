"""The default encoder as its model card uses it: transformers, fp32, batched. Usage: TABLE OUT.npz"""

import csv
import sys
from pathlib import Path

import numpy as np
import torch
from PIL import Image
from transformers import AutoModel, AutoProcessor

NAME = "google/siglip2-base-patch16-224"
model, processor = AutoModel.from_pretrained(NAME, dtype=torch.float32).eval(), AutoProcessor.from_pretrained(NAME)
with Path(sys.argv[1]).open(encoding="utf-8") as file:
    rows = list(csv.DictReader(file))
outputs = []
for start in range(0, len(rows), 16):
    batch = rows[start : start + 16]
    inputs = processor(
        text=[row["text"].lower() for row in batch],
        images=[Image.open(row["image"]).convert("RGB") for row in batch],
        padding="max_length",
        max_length=64,
        truncation=True,
        return_tensors="pt",
    )
    with torch.inference_mode():
        output = model(input_ids=inputs["input_ids"], pixel_values=inputs["pixel_values"])
    outputs.append((output.image_embeds.numpy(), output.text_embeds.numpy()))
np.savez(sys.argv[2], *map(np.concatenate, zip(*outputs, strict=True)))
