"""Measure the product, and run the papers' benchmarks."""
