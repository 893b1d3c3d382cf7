"""Benchmarks through the public calls. `python -m benchmarks --help` says how to run them."""
