"""Choosing where networks run."""

import platform
import sys
from functools import cache
from pathlib import Path

from fauxto.errors import FauxtoError

DEVICES = ("auto", "cpu", "cuda", "mps")


@cache
def pick_device(device: str = "auto") -> str:
    """`cpu`, `cuda` or `mps`. Torch takes seconds to import, so it is asked only where a GPU may exist."""
    if device not in DEVICES:
        raise FauxtoError(f"Unknown device {device!r}. Choose from: {', '.join(DEVICES)}.")
    if device == "cpu" or (device == "auto" and not _may_have_gpu()):
        return "cpu"
    import torch

    available = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
    if device == "auto":
        return next((name for name, present in available.items() if present), "cpu")
    if not available[device]:
        raise FauxtoError(f"PyTorch finds no {device} device here. Use --device cpu.")
    return device


def _may_have_gpu() -> bool:
    if sys.platform == "darwin":
        return platform.machine() == "arm64"
    drivers = ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg", "C:/Windows/System32/nvcuda.dll")
    return any(Path(driver).exists() for driver in drivers)
