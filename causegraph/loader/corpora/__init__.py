"""Readers of the public corpora, in their own layouts."""
