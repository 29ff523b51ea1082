"""One side of an encoder, made ready once and kept in the cache, so that later runs start quickly and offline."""

import json
import logging
import shutil
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol

import numpy as np

from fauxto.encoders import checkpoints
from fauxto.encoders.preprocessing import PictureRules, TextRules
from fauxto.encoders.seals import is_intact, seal
from fauxto.files import cache_folder, remove_drafts, whole_folder

if TYPE_CHECKING:
    from fauxto.encoders.networks import PictureNetwork, TextNetwork

Side = Literal["pictures", "texts"]
_LAYOUT = 2
"""Raise it when preprocessing or conversion changes: encoders are then prepared, and vectors made, afresh."""

log = logging.getLogger("fauxto")


class Runtime(Protocol):
    workers: int

    def __call__(self, batch: np.ndarray) -> np.ndarray: ...


@dataclass(frozen=True)
class Prepared:
    folder: Path
    source: str
    side: Side
    device: str
    checkpoint: str
    """The folder of the original weights."""
    kind: str
    width: int
    precision: str
    cosine: float | None
    """To fp32, as measured at conversion."""
    settings: dict[str, Any]

    @property
    def key(self) -> str:
        """The same only where the vectors are."""
        return f"{self.folder.name}/{Path(self.checkpoint).name}/{self.precision}"

    def picture_rules(self) -> PictureRules:
        return PictureRules(**self.settings)

    def text_rules(self) -> TextRules:
        return TextRules(**{**self.settings, "tokenizer_file": str(self.folder / "tokenizer.json")})

    def loader(self) -> Callable[[], Runtime]:
        """Imports happen now, so that what is left needs little of the interpreter and can run in a thread."""
        if self.device == "cpu":
            from fauxto.encoders.openvino_runtime import OpenVinoRuntime

            return lambda: OpenVinoRuntime(self.folder / "model.xml")
        from fauxto.encoders.torch_runtime import TorchRuntime

        return lambda: TorchRuntime(self.network(), self.device)

    def network(self) -> "PictureNetwork | TextNetwork":
        weights = Path(self.checkpoint)
        return _network(weights if weights.is_dir() else checkpoints.fetch(self.source), self.side)


def prepare(source: str, side: Side, device: str) -> Prepared:
    folder = cache_folder("encoders") / f"{Path(source).name}-{checkpoints.identity(source)}-{side}-{device}-{_LAYOUT}"
    record = folder / "prepared.json"
    names = [record.name, *["tokenizer.json"] * (side == "texts"), *["model.xml", "model.bin"] * (device == "cpu")]

    def is_ready() -> bool:
        return all(is_intact(folder / name) for name in names)

    if not is_ready():
        from filelock import FileLock

        with FileLock(f"{folder}.lock"):
            if not is_ready():
                shutil.rmtree(folder, ignore_errors=True)
                remove_drafts(folder)
                with whole_folder(folder) as draft:
                    (draft / record.name).write_text(json.dumps(_build(source, side, device, draft)))
                    for name in names:
                        seal(draft / name)
    return Prepared(folder, source, side, device, **json.loads(record.read_text()))


def _build(source: str, side: Side, device: str, folder: Path) -> dict[str, Any]:
    log.info("Preparing %s to read %s. This happens once.", source, side)
    checkpoint = checkpoints.fetch(source)
    from fauxto.encoders.networks import TextNetwork, example_input

    network = _network(checkpoint, side)
    rules = network.rules(folder / "tokenizer.json") if isinstance(network, TextNetwork) else network.rules
    precision, cosine = "fp16", None
    if device == "cpu":
        from fauxto.encoders.conversion import convert

        precision, cosine = convert(network, rules, folder / "model.xml")
    width = network(example_input(rules)).shape[1]
    return {
        "checkpoint": str(checkpoint),
        "kind": network.kind,
        "width": width,
        "precision": precision,
        "cosine": cosine,
        "settings": asdict(rules),
    }


def _network(checkpoint: Path, side: Side) -> "PictureNetwork | TextNetwork":
    from fauxto.encoders.networks import PictureNetwork, TextNetwork

    return PictureNetwork(checkpoint) if side == "pictures" else TextNetwork(checkpoint)
