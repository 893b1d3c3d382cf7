"""The UDF of mine_episodes."""

import numpy as np

from sqlmine.udfs.arrays import Int32s
from sqlmine.udfs.episodes.cover import NONE
from sqlmine.udfs.episodes.ledger import ALL_USES, fixed_bits
from sqlmine.udfs.episodes.search import no_episodes, savings, search
from sqlmine.udfs.episodes.text import new_text
from sqlmine.udfs.job import Job
from sqlmine.udfs.udf import Tables, udf


@udf(
    words={"episode": "INTEGER", "codes": "INTEGER[]", "code_bits": "DOUBLE", "saved_bits": "DOUBLE"},
    windows={"episode": "INTEGER", "first_place": "INTEGER", "last_place": "INTEGER"},
    figures={"metric": "VARCHAR", "value": "DOUBLE"},
)
def find_episodes(job: Job, places: Int32s, codes: Int32s) -> Tables:
    text = new_text(places, codes, job.options["max_gaps"])
    standard = no_episodes(text)
    words, model, bits = search(job, standard)
    ledger, windows = model.ledger, model.cover.kept
    starts = np.flatnonzero(windows.episode != NONE)
    return {
        "words": {
            "episode": np.arange(ledger.alphabet, len(ledger.usage)),
            "codes": words,
            "code_bits": np.log2(ledger.counts[ALL_USES] / ledger.usage[ledger.alphabet :]),
            "saved_bits": savings(model),
        },
        "windows": {
            "episode": windows.episode[starts],
            "first_place": starts,
            "last_place": windows.end[starts] - 1,
        },
        "figures": {
            "metric": ["total_bits", "standard_bits"],
            "value": fixed_bits(text) + np.array([bits, standard.bits]),
        },
    }
