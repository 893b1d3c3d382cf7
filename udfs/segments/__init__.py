"""Segmentation by description length, of event sequences and of numeric series.

A timeline has `steps` (n). `cuts` are the borders of its segments, from 0 to n, and a segment holds the
steps from `start` up to, but without, `end`. One search serves both kinds of series, through `costs`.
"""
