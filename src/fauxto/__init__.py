"""Find misleading picture-and-text posts, offline.

detector = fauxto.load()
for result in detector.check(fauxto.read_posts("posts.csv")):
    print(result.id, result.score, result.reasons)
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fauxto.archive.archive import Archive as Archive
    from fauxto.checking.checker import load as load
    from fauxto.errors import FauxtoError as FauxtoError
    from fauxto.posts.post import Post as Post
    from fauxto.posts.post import Result as Result
    from fauxto.posts.reading import read_posts as read_posts
    from fauxto.posts.writing import write_results as write_results
    from fauxto.report.queue import write_report as write_report

# Imported on first use, so that the command line starts quickly.
_HOMES = {
    "Archive": "archive.archive",
    "FauxtoError": "errors",
    "Post": "posts.post",
    "Result": "posts.post",
    "load": "checking.checker",
    "read_posts": "posts.reading",
    "write_report": "report.queue",
    "write_results": "posts.writing",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'fauxto' has no attribute {name!r}")
    return getattr(importlib.import_module(f"fauxto.{_HOMES[name]}"), name)
