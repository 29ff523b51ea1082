"""What the benchmarks share."""

import csv
import os
import platform
import resource
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from fauxto import Post

FAUXTO = [sys.executable, "-m", "fauxto"]


class Run(NamedTuple):
    seconds: float
    gigabytes: float


def timed(*command: object) -> Run:
    """A whole process: its wall time and peak resident memory."""
    start = time.perf_counter()
    process = subprocess.Popen([str(part) for part in command], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return Run(time.perf_counter() - start, gigabytes(usage))


def gigabytes(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def write_table(posts: Iterable[Post], path: Path) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text", "image"), *((post.text, post.images[0]) for post in posts)])
    return path


def machine() -> str:
    return f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
