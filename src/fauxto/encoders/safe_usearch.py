"""USearch, loaded so that it harms no other library. Import it from here."""

import ctypes
import sys

# Its Linux wheel exports parts of its own C++ runtime. If those come before the system's, any C++
# library that is loaded later can't print a number, and OpenVINO can't compile.
if sys.platform == "linux":
    ctypes.CDLL("libstdc++.so.6", ctypes.RTLD_GLOBAL)

from usearch.index import Index

__all__ = ["Index"]
