"""Benchmarks of the product beside its baselines. docs/performance.md says how to run them."""
