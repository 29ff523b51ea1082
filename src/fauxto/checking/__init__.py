"""Posts to results: the one pipeline behind the Python API, the command line, the server and Ray."""
