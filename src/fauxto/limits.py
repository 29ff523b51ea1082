"""Every limit on what users bring. docs/inputs.md lists them."""

PICTURE_BYTES = 200_000_000
PICTURE_PIXELS = 250_000_000
PICTURES_PER_POST = 50
TEXT_CHARACTERS = 100_000
LINE_CHARACTERS = 16_000_000
TABLE_BYTES = 1_000_000_000
"""Parquet has no limit."""
