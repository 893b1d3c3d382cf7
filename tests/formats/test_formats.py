"""Files that earlier releases wrote. Each format has one here, and none is ever written again.

A file holds a run of every miner with its source, and the table `predictions`: what `predict` gave then.
"""

import gzip
from pathlib import Path

import duckdb
import pytest

import sqlmine
from sqlmine.core.schema import FORMAT_VERSION

TABLES = "SELECT schema_name || '.' || table_name FROM duckdb_tables() WHERE table_name <> 'format'"


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def old_file(request, tmp_path):
    packed = Path(__file__).parent / f"format_{request.param}.duckdb.gz"
    (tmp_path / "old.duckdb").write_bytes(gzip.decompress(packed.read_bytes()))
    return tmp_path / "old.duckdb"


def test_every_stored_row_is_still_there(old_file):
    with duckdb.connect(old_file, read_only=True) as stock:
        before = {
            name: stock.sql(f"FROM {name} ORDER BY ALL").df() for (name,) in stock.sql(TABLES).fetchall()
        }
    with sqlmine.connect(old_file) as db:
        for name, rows in before.items():
            assert db.sql(f"FROM {name}").select(*rows.columns).order("ALL").df().equals(rows), name
    assert len(before["sqlmine.runs"]) == 9


def test_old_runs_verify_predict_and_take_new_ones_beside_them(old_file):
    with sqlmine.connect(old_file) as db:
        for name, *_ in db.runs().fetchall():
            assert len(db.run(name).patterns) > 0
            assert db.verify(name).filter("NOT passed").fetchall() == []
        for (name,) in db.sql("SELECT DISTINCT run FROM predictions").fetchall():
            then = db.sql(f"SELECT * EXCLUDE (run) FROM predictions WHERE run = '{name}'").order("entity")
            assert db.predict(name).order("entity").fetchall() == [
                pytest.approx(row) for row in then.fetchall()
            ]
        assert db.mine_code_table("code_table_data", id="basket", item="product").n_patterns > 0
