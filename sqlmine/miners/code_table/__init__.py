"""Code tables: the few itemsets that together describe the data in the fewest bits."""

from sqlmine.core.calls import Miner
from sqlmine.miners.code_table.mining import mine
from sqlmine.miners.code_table.uses import CALLS, predict

MINER = Miner(mine, main="code_tables", predict=predict, calls=CALLS)
