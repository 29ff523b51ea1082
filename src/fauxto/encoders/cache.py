"""Vectors on disk, by content and by encoder. Processes and threads can share it."""

import hashlib
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from fauxto.errors import FauxtoError
from fauxto.files import cache_folder


class VectorCache:
    """Without `keep`, it is a temporary file, so that a run still encodes each thing once."""

    def __init__(self, encoder_key: str, keep: bool = True) -> None:
        name = hashlib.sha256(encoder_key.encode()).hexdigest()[:16]
        self._path = str(cache_folder("vectors") / f"{name}.sqlite") if keep else ""
        self._lock = threading.Lock()
        with self._guarded():
            self._db = sqlite3.connect(self._path, timeout=120, check_same_thread=False)
            self._db.execute("PRAGMA page_size = 16384")
            self._db.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, width INTEGER, data BLOB)")

    def get(self, contents: list[str]) -> list[np.ndarray | None]:
        with self._guarded(), self._db:
            self._db.execute("BEGIN")
            query = "SELECT width, data FROM vectors WHERE key = ?"
            rows = [self._db.execute(query, (_key(content),)).fetchone() for content in contents]
        return [np.frombuffer(row[1], "<f4").reshape(-1, row[0]) if row else None for row in rows]

    def put(self, vectors: dict[str, np.ndarray]) -> None:
        rows = [(_key(content), rows.shape[1], rows.astype("<f4").tobytes()) for content, rows in vectors.items()]
        with self._guarded(), self._db:
            self._db.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)", rows)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except sqlite3.Error as error:
            raise FauxtoError(
                f"The embedding cache {self._path} can't be used: {error}. It is safe to delete, or use --no-cache."
            ) from error


def _key(content: str) -> bytes:
    return hashlib.sha256(content.encode()).digest()
