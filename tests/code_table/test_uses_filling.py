"""Imputation and synthetic rows."""

import pandas as pd
import pytest

from sqlmine import SqlmineError
from tests.code_table import twins
from tests.code_table.test_uses_scoring import frame_of


@pytest.fixture
def pets(db):
    """Every column but `noise` follows from the kind, and each has a type of its own."""
    db.sql("""
        CREATE TABLE pets AS
        SELECT
            i AS id,
            ['cat', 'dog', 'o''eel'][kind + 1] AS "the kind",
            (kind * 100 + hash(i, 1) % 20)::INTEGER AS position,
            (kind * 10 + hash(i, 2) % 50 / 50)::DECIMAL(6, 2) AS value,
            DATE '2020-01-01' + (kind * 400 + hash(i, 3) % 30)::INTEGER AS born,
            (kind * 100 + 90 + hash(i, 4) % 20)::VARCHAR AS digits,
            kind = 0 AS purrs,
            ['x', 'y'][kind % 2 + 1]::ENUM('x', 'y') AS tag,
            if(i % 5 = 0, NULL, ['p', 'q'][(hash(i, 5) % 2)::INTEGER + 1]) AS noise
        FROM (SELECT i, i % 3 AS kind FROM range(600) AS numbers(i))
    """)


def types_of(db, table):
    return {name: kind for name, kind, *_ in db.sql(f"DESCRIBE {table}").fetchall()}


def test_gaps_are_filled_from_the_rest_of_the_row(db, pets):
    db.mine_code_table("pets", id="id", run="r")
    gaps = ("the kind", "position", "value", "born", "digits", "purrs", "tag")
    blanks = ", ".join(f'if(id % 7 = {index}, NULL, "{name}") AS "{name}"' for index, name in enumerate(gaps))
    db.sql(f"CREATE TABLE gappy AS SELECT * REPLACE ({blanks}) FROM pets")
    cells = db.sql("FROM sqlmine.impute('r', 'gappy', save_as := 'filled')").df()
    assert len(cells) == 600 + 120
    assert types_of(db, "filled") == types_of(db, "pets")
    real, gappy, filled = (db.sql(f"FROM {name} ORDER BY id").df() for name in ("pets", "gappy", "filled"))
    assert filled.notna().all(axis=None)
    assert ((filled == gappy) | gappy.isna()).all(axis=None)
    assert filled[["the kind", "purrs", "tag"]].equals(real[["the kind", "purrs", "tag"]])
    assert (filled.position - real.position).abs().max() < 20
    assert (filled.digits.astype(int) - real.digits.astype(int)).abs().max() < 20
    assert (filled.born - real.born).abs().max().days < 30


def test_a_lone_gap_gets_the_completion_of_fewest_bits(db, pets):
    run = db.mine_code_table("pets", id="id")
    filled = run.impute().df()
    completions = (
        db.sql(f"SELECT * REPLACE ('{value}' AS noise) FROM pets WHERE noise IS NULL") for value in "pq"
    )
    odds = pd.DataFrame(
        {value: 2 ** -run.row_bits(rows).df().bits for value, rows in zip("pq", completions, strict=True)}
    )
    assert filled.value.tolist() == odds.idxmax(axis=1).tolist()
    assert filled.probability.tolist() == pytest.approx(odds.max(axis=1) / odds.sum(axis=1))


def test_where_false_is_no_item_a_gap_can_be_either(db):
    db.sql("CREATE TABLE flags AS SELECT i % 2 = 0 AS a, i % 2 = 0 AS b, i % 2 AS c FROM range(80) AS t(i)")
    run = db.mine_code_table("flags")
    new = db.sql("FROM (VALUES (true, NULL, 0), (false, NULL, 1), (true, true, NULL)) AS t(a, b, c)")
    assert run.impute(new).df().value.tolist() == ["true", "false", "0"]
    run.synthesize("drawn")
    assert db.sql("SELECT DISTINCT a = b, c IN (0, 1) FROM drawn").fetchall() == [(True, True)]


def test_impute_refuses_baskets_and_keeps_tables(db, pets):
    with pytest.raises(SqlmineError, match="no missing values"):
        db.mine_code_table(frame_of(twins.baskets(0)), id="id").impute()
    run = db.mine_code_table("pets", id="id")
    assert run.impute(db.sql("FROM pets LIMIT 0")).fetchall() == []
    for write in (lambda: run.impute(save_as="pets"), lambda: run.synthesize("pets")):
        with pytest.raises(SqlmineError, match="already"):
            write()


@pytest.mark.parametrize("target", [None, "the kind"])
def test_synthetic_rows_keep_types_shares_and_patterns(db, pets, target):
    db.mine_code_table("pets", id="id", target=target, run="r")
    assert db.sql("CALL sqlmine.synthesize('r', 'drawn', n_entities := 6000)").fetchall() == [("drawn", 6000)]
    assert types_of(db, "drawn") == types_of(db, "pets")
    drawn = db.sql("FROM drawn").df()
    assert drawn.drop(columns="noise").notna().all(axis=None)
    assert drawn.noise.isna().mean() == pytest.approx(0.2, abs=0.03)
    assert drawn["the kind"].value_counts().tolist() == pytest.approx([2000] * 3, rel=0.07)
    assert (drawn.purrs == (drawn.position < 100)).mean() > 0.9
    assert drawn.position.nunique() > 40


@pytest.mark.parametrize("is_long", [False, True])
def test_synthetic_baskets_keep_their_form_and_each_items_support(db, is_long):
    rows = twins.baskets(1, 400)
    frame = frame_of(rows).explode("items").astype({"items": "Int64"}) if is_long else frame_of(rows)
    run = db.mine_code_table(frame, id="id", item="items")
    run.synthesize("drawn", n_entities=8000)
    assert types_of(db, "drawn") == types_of(db, run.source)
    drawn = db.sql("FROM drawn").df().explode("items")
    shares = drawn["items"].value_counts().sort_index() / 8000
    assert drawn.id.nunique() == 8000
    assert shares.tolist() == pytest.approx(
        [twins.support(rows, {item}) / 400 for item in range(12)], abs=0.03
    )


def test_the_seed_decides_the_synthetic_rows(db, pets):
    run = db.mine_code_table("pets", id="id")

    def drawn(seed):
        run.synthesize("drawn", seed=seed, replace=True)
        return db.sql("FROM drawn").fetchall()

    assert drawn(1) == drawn(1) != drawn(2)


def test_held_out_values_are_never_drawn(db):
    db.sql("CREATE TABLE numbers AS SELECT i AS id, i / 7 AS x, i % 2 AS y FROM range(200) AS t(i)")
    db.mine_code_table("numbers", id="id", holdout=0.5).synthesize("drawn", n_entities=2000)
    held_out = "SELECT entity::INTEGER / 7 FROM sqlmine.entities WHERE held_out"
    assert db.sql(f"SELECT count(*) FROM drawn WHERE x IN ({held_out})").fetchall() == [(0,)]
