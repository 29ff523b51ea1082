"""The HTTP API and the review app."""
