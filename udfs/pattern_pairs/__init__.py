"""Kernels of the pattern-pair miner: logical analysis of data with prime and spanned patterns."""
