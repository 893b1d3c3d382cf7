"""Code tables: the itemsets that describe a set of rows in the fewest bits.

The entry points are `fitting.fit` and `cover.cover_rows`. Both number codes alike: item i, used alone,
has code i, and the patterns (itemsets of two items or more) follow the items.
"""
