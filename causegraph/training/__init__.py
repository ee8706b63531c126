"""Trainers and metrics, over the loader's corpus readers."""
