"""Saved classes, their counts, and what a teacher exports from them."""
