"""The encoders that have a short name. Any other is named by its hub id or its folder."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Known:
    name: str
    source: str
    reads: str
    licence: str
    megabytes: int


KNOWN = (
    Known("siglip2", "google/siglip2-base-patch16-224", "pictures and texts", "Apache-2.0", 1500),
    Known("siglip", "google/siglip-base-patch16-224", "pictures and texts", "Apache-2.0", 810),
    Known("clip-vit-b32", "openai/clip-vit-base-patch32", "pictures and texts", "MIT", 610),
    Known("clip-rn50x4", "timm/resnet50x4_clip.openai", "pictures", "MIT", 710),
    Known("resnet50", "timm/resnet50.a1_in1k", "pictures", "Apache-2.0", 100),
    Known("vgg19", "timm/vgg19.tv_in1k", "pictures", "BSD-3-Clause", 570),
    Known("bert", "google-bert/bert-base-uncased", "texts", "Apache-2.0", 440),
)
DEFAULT = KNOWN[0].source
TAGGER = "dslim/distilbert-NER"
"""Finds named entities."""
PARAPHRASES = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
"""Compares a post's claim with a known one."""


def source_of(name: str) -> str:
    return next((known.source for known in KNOWN if known.name == name), name)
