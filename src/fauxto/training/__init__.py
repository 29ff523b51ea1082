"""Fitting detectors to posts."""
