import pytest

import sqlmine
from tests.cases import CASES, mine


@pytest.fixture(scope="session")
def shared_db():
    """For tests that neither count runs nor change settings, and so need no database of their own."""
    with sqlmine.connect() as database:
        yield database


@pytest.fixture(scope="session")
def plain_run(shared_db):
    """Gives a miner's run on its case, mined once. That also fills the cache for other processes."""
    runs = {}

    def run_of(miner):
        if miner not in runs:
            runs[miner] = mine(shared_db, miner, **CASES[miner](shared_db, f"plain_{miner}"))
        return runs[miner]

    return run_of
