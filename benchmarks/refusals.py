"""How soon, and in how much memory, input past a limit is refused, beside a table that is simply empty."""

import os
import struct
import subprocess
import tempfile
import time
import zipfile
import zlib
from pathlib import Path

from common import FAUXTO, gigabytes, machine


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


print(machine())
with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    packer, side = zlib.compressobj(), 40_000
    rows = b"".join(packer.compress(bytes(1 + side // 8)) for _ in range(side)) + packer.flush()
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0))
    Path("bomb.png").write_bytes(b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", rows) + chunk(b"IEND", b""))
    Path("empty.csv").write_text("text,image\n")
    Path("bomb.csv").write_text("text,image\na,bomb.png\n")
    Path("deep.json").write_text("[" * 5_000_000)
    Path("deep.jsonl").write_text("[" * 5_000_000)
    with Path("line.csv").open("w") as file:
        file.writelines(["text,image\n", *["a" * 1_000_000] * 500])
    with (
        zipfile.ZipFile("bomb.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
        book.open("sheet.xml", "w") as part,
    ):
        part.writelines([b" " * 1_000_000] * 1100)
    for name in ("empty.csv", "bomb.csv", "line.csv", "deep.json", "deep.jsonl", "bomb.xlsx"):
        start = time.perf_counter()
        process = subprocess.Popen([*FAUXTO, "check", name, "-o", "out.csv"], stderr=subprocess.PIPE, text=True)
        said = process.stderr.read().splitlines()[-1]
        usage = os.wait4(process.pid, 0)[2]
        print(f"{name}: {time.perf_counter() - start:.2f} s, {gigabytes(usage):.2f} GB. {said[:110]}")
