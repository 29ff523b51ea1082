"""Pretrained networks that turn pictures and texts into vectors, and the cache of those vectors."""
