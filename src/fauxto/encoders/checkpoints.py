"""Finding a pretrained model's files: in a folder, or on the Hugging Face hub."""

import hashlib
import os
import re
from pathlib import Path

from fauxto.encoders.registry import source_of
from fauxto.errors import FauxtoError

_SMALL_FILES = ["*config.json", "*token*.json", "*.index.json", "vocab.*", "merges.txt", "*.model"]
_WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")


def resolve(name: str) -> str:
    """A hub id, or the absolute path of a folder. A mistyped path is never sent to the hub."""
    name = source_of(name)
    path = Path(name).expanduser()
    if (path / "config.json").is_file():
        return str(path.resolve())
    if re.fullmatch(r"\w[\w.-]*/\w[\w.-]*", name) and not path.parent.is_dir():
        return name
    raise FauxtoError(
        f"No model at {name!r}. Give a folder that holds config.json, a hub id such as owner/model, "
        "or a name from `fauxto encoders`."
    )


def identity(source: str) -> str:
    """Changes when a local checkpoint's files do. Needs no network."""
    files = sorted(Path(source).iterdir()) if Path(source).is_absolute() else []
    state = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.is_file()]
    return hashlib.sha256(repr((source, state)).encode()).hexdigest()[:16]


def fetch(name: str) -> Path:
    """The checkpoint's folder, downloaded with a progress bar if need be."""
    source = resolve(name)
    if Path(source).is_absolute():
        return Path(source)
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import constants, snapshot_download

    constants.HF_HUB_DISABLE_TELEMETRY = True  # In case the host program imported the hub first.
    for weights in _WEIGHTS:
        try:
            folder = Path(snapshot_download(source, allow_patterns=[*_SMALL_FILES, weights]))
        except Exception as error:  # The hub, its HTTP client and the disk share no base class.
            raise FauxtoError(
                f"Can't download {source} from the Hugging Face hub. Fauxto needs the network once for each "
                "model, and works offline after that. Check the name and the connection, or copy the cache "
                f"from a machine that has it. ({type(error).__name__}: {str(error).partition(chr(10))[0]})"
            ) from error
        if any(folder.glob(weights)):
            return folder
    raise FauxtoError(f"{source} has no PyTorch weights, or their download was cut off and the hub is out of reach.")
