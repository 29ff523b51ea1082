"""Every limit on what users bring. docs/inputs.md lists them."""

PICTURE_BYTES = 200_000_000
PICTURE_PIXELS = 250_000_000
PICTURES_PER_POST = 50
TEXT_CHARACTERS = 100_000
LINE_BYTES = 16_000_000
TABLE_BYTES = 1_000_000_000
"""Parquet has no limit."""
DOWNLOAD_BYTES = 50_000_000
DOWNLOAD_SECONDS = 60
RETRY_SECONDS = 120
"""The longest Retry-After that a download waits for."""
REQUEST_BYTES = 250_000_000
BATCH_POSTS = 100
WAITING_REQUESTS = 64
WAITING_POSTS = 300
CACHE_BYTES = 10_000_000_000
"""For vectors and downloads. FAUXTO_CACHE_GB changes it."""
