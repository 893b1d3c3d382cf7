"""Segments: an event sequence or a numeric series, cut where it changes."""

from sqlmine.core.calls import Miner
from sqlmine.miners.segments.mining import mine

MINER = Miner(mine, main="segments")
