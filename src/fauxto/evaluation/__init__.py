"""Whether a detector generalises, and whether a benchmark can tell."""
