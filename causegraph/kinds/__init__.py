"""Kinds: the catalogue, the user's edits and codebooks, assignment, and discovery."""
