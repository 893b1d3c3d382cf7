"""Arrow UDFs that the SQL stages call, and the Numba kernels behind them.

Nothing here knows of connections or runs. Modules at this level are shared; each miner has a folder.
"""
