"""Vectors for names, texts and whole graphs."""
