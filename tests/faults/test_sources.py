"""A run and its source after mining: in another time zone, changed, or with other rows in its place."""

import duckdb
import pytest

from sqlmine import SqlmineError
from tests.cases import CASES, create_table, mine
from tests.faults.results import failed_checks, rows_of

MIDNIGHT = "TIMESTAMPTZ '2024-03-09 00:00:00+00'"
CLASSIFIERS = ("code_table", "pattern_pairs")


@pytest.mark.parametrize(
    ("miner", "times", "options"),
    [
        ("pattern_pairs", {"id": "id", "outcome": "(outcome = 'ill')::INT"}, {"holdout": 0.3}),
        ("segments", {"minute": "minute"}, {}),
        ("factors", {"basket": "basket", "product": "(hash(product) % 10000)::INT"}, {}),
        ("episodes", {"visit": "visit", "step": "step"}, {}),
        ("triclusters", {"patient": "patient", "day": "day"}, {}),
    ],
)
def test_the_time_zone_changes_nothing(db, miner, times, options):
    arguments = {**CASES[miner](db), **options}
    replaced = ", ".join(f"{MIDNIGHT} + to_hours({hours}) AS {name}" for name, hours in times.items())
    db.sql(f"CREATE OR REPLACE TABLE data AS SELECT * REPLACE ({replaced}) FROM data")
    db.sql("SET TimeZone = 'America/New_York'")
    run = mine(db, miner, **arguments)
    covered, chart = len(run.rows(1)), run.plot("rows" if miner == "pattern_pairs" else None).to_json()
    db.sql("SET TimeZone = 'Asia/Kolkata'")
    assert failed_checks(run) == {}
    assert len(run.rows(1)) == covered > 0
    assert run.plot("rows" if miner == "pattern_pairs" else None).to_json() == chart
    assert rows_of(mine(db, miner, **arguments)) == rows_of(run)
    [(entity,)] = run.members.filter("part = 'support'").aggregate("min(entity)").fetchall()
    assert len(db.sql(f"FROM sqlmine.covering(TIMESTAMPTZ '{entity}')")) > 0


def test_a_findings_rows_may_have_columns_of_any_type(db):
    arguments = CASES["pattern_pairs"](db)
    odd = "[id] a, {'x': id} b, MAP {id: 1} c, union_value(n := id) d, '1'::BIT e, 'x'::BLOB f, to_days(1) g"
    db.sql(f"CREATE OR REPLACE TABLE data AS SELECT *, {odd} FROM data")
    run = mine(db, "pattern_pairs", **arguments)
    assert len(run.rows(1)) == len(run.members.filter("pattern = 1 AND part = 'support'"))


def test_negative_zero_is_the_class_zero_in_every_use(db):
    frame, found = CASES["pattern_pairs"].frame(), []
    for zero in (0.0, -0.0):
        create_table(db.connection, "data", frame.assign(outcome=frame.outcome.map({"ill": 1, "well": zero})))
        tables, pairs = (mine(db, miner, source="data", id="id", target="outcome") for miner in CLASSIFIERS)
        drawn = [pairs.plot("rows", pattern + 1).to_json() for pattern in range(min(pairs.n_patterns, 3))]
        found.append((tables.dissimilarity().fetchall(), drawn))
    assert found[0] == found[1]


@pytest.mark.parametrize(
    "change", ["CREATE OR REPLACE TABLE data AS FROM data ORDER BY pulse", "DELETE FROM data WHERE id = 1"]
)
def test_without_an_id_moved_rows_are_refused(db, change):
    CASES["pattern_pairs"](db)
    named, numbered = (db.mine_pattern_pairs("data", target="outcome", id=key) for key in ("id", None))
    views = CASES["redescriptions"].options | {"id": None, "holdout": 0.3}
    held = db.mine_redescriptions("data", **views)
    assert len(numbered.rows(1)) == numbered.supports.filter("part = 'support'").df()["size"][0]
    assert failed_checks(numbered) == {}
    db.sql(change)
    assert "the source is unchanged" in failed_checks(numbered)
    assert ("the source is unchanged" in failed_checks(named)) == change.startswith("DELETE")
    assert len(named.rows(1)) > 0
    for rows in (numbered.rows, numbered.contrast):
        with pytest.raises(duckdb.Error, match=r"has no id, and the rows of .* or their order have changed"):
            rows(1).fetchall()
    with pytest.raises(SqlmineError, match="needs those rows"):
        db.score_redescription(["cough", "pulse > 80"], run=held.name)


@pytest.mark.parametrize("key", ["id", None])
@pytest.mark.parametrize(
    ("change", "why"),
    [
        ("UPDATE data SET pulse = 0 WHERE id = 7", "have changed"),
        ("ALTER TABLE data DROP outcome", "lost the"),
    ],
)
def test_uses_that_read_the_mined_rows_refuse_changed_ones(db, key, change, why):
    CASES["pattern_pairs"](db)
    run = db.mine_code_table("data", id=key, target="outcome")
    before = run.dissimilarity().fetchall()
    db.sql("INSERT INTO data SELECT * REPLACE (-id AS id) FROM data LIMIT 9")
    assert run.dissimilarity().fetchall() == before
    db.sql(change)
    uses = (run.find_anomalies, run.unexpected_pairs, run.dissimilarity, run.diffnorm, run.impute)
    for use in (*uses, lambda: run.synthesize("drawn")):
        with pytest.raises(SqlmineError, match=f"needs those rows. .*{why}"):
            use()
    assert len(run.predict()) == 129


def test_a_broken_view_leaves_the_transaction_usable(db):
    arguments = CASES["pattern_pairs"](db, "base")
    db.sql("CREATE TEMP VIEW data AS FROM base")
    run = mine(db, "pattern_pairs", **{**arguments, "source": "data"})
    db.connection.begin()
    db.sql("DROP TABLE base")
    assert "cannot be read" in failed_checks(run)["the source is unchanged"]
    assert run.plot("coverage")
    db.connection.commit()
