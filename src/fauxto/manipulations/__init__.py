"""Seeded ways to alter real posts, used by training and by testing alike."""
