"""Detectors: one protocol, its implementations, and their folders."""
