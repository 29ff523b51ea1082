"""The trainable models: which encoders each reads, and how the paper trains it. Listable without torch."""

from dataclasses import dataclass

from fauxto.encoders import checkpoints
from fauxto.errors import FauxtoError


@dataclass(frozen=True)
class Design:
    pictures: tuple[str, str] | None
    """The encoder that Fauxto's figures were measured with, and the paper's."""
    texts: tuple[str, str] | None
    rate: float
    epochs: int = 30
    batch: int = 32
    fine_tunes: bool = False


_CLIP, _BERT, _VGG = ("siglip2", "clip-vit-b32"), ("bert", "bert"), ("resnet50", "vgg19")
DESIGNS = {
    "mlp-clip": Design(_CLIP, _CLIP, 1e-5),
    "mlp-clip-branches": Design(_CLIP, _CLIP, 1e-5),
    "bert-resnet": Design(("resnet50", "resnet50"), _BERT, 1e-3, fine_tunes=True),
    # The authors' 2e-4 is for a batch of 320. At the paper's 32, it can collapse BERT to a constant.
    "clip-mmbt": Design(("siglip2", "clip-rn50x4"), _BERT, 2e-5, fine_tunes=True),
    # The paper runs its two baselines with their own authors' settings.
    "spotfake": Design(_VGG, _BERT, 5e-4, epochs=20, batch=256),
    "bdann": Design(_VGG, _BERT, 1e-3),
    "text-only": Design(None, _CLIP, 1e-5),
    "picture-only": Design(_CLIP, None, 1e-5),
}
LABEL_FREE = ("adapted", "grounding", "mismatch")
"""These make their own fakes, so true posts are enough."""
MODELS = (*LABEL_FREE, *DESIGNS, "majority")


@dataclass(frozen=True)
class Blueprint:
    """One model with its encoders chosen."""

    model: str
    picture_encoder: str | None
    text_encoder: str | None
    frozen: bool

    @classmethod
    def of(cls, model: str, encoder: str | None, text_encoder: str | None, paper: bool, freeze: bool) -> "Blueprint":
        """encoder: the picture encoder, which also reads the texts in a model built on CLIP."""
        if model not in DESIGNS:
            raise FauxtoError(f"Unknown model {model!r}. Choose from: {', '.join(MODELS)}.")
        design = DESIGNS[model]
        text_encoder = text_encoder or (encoder if design.texts == _CLIP else None)
        return cls(
            model,
            checkpoints.resolve(encoder or design.pictures[paper]) if design.pictures else None,
            checkpoints.resolve(text_encoder or design.texts[paper]) if design.texts else None,
            freeze or not design.fine_tunes,
        )

    @property
    def runs_pictures(self) -> bool:
        """Whether the picture network is part of the model, rather than run once through the cache."""
        return self.model == "bert-resnet" and not self.frozen

    @property
    def token_limit(self) -> int | None:
        """Set where the text network is part of the model. MMBT's BERT reads the picture too, so it always is."""
        return 76 if self.model == "clip-mmbt" else 80 if self.runs_pictures else None
