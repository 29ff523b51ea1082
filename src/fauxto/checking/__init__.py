"""Posts to results: the one pipeline behind the Python API and the command line."""
