"""Queues of checked posts, and the verdicts that people give them."""
