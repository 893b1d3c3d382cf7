"""Pattern pairs: rules that predict a class, each a short prime pattern with its spanned one."""

from sqlmine.core.calls import Miner
from sqlmine.miners.pattern_pairs.evaluation import evaluate_pattern_pairs
from sqlmine.miners.pattern_pairs.explanation import (
    explain_columns,
    explain_confidence,
    explain_distance,
    explain_pairs,
)
from sqlmine.miners.pattern_pairs.mining import mine
from sqlmine.miners.pattern_pairs.prediction import pair_votes, predict, standalone

MINER = Miner(
    mine,
    "pattern_pairs",
    predict,
    (
        pair_votes,
        explain_pairs,
        explain_confidence,
        explain_columns,
        explain_distance,
        evaluate_pattern_pairs,
    ),
    standalone,
)
