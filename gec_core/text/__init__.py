"""Edits, sentences, guards and language. Nothing here imports torch."""
