"""Alignment, matching, clustering, motifs and induction, over shapes in memory."""
