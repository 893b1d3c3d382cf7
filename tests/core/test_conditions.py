"""Whatever the column's type, a condition's predicate selects exactly the rows that its codes do."""

import numpy as np
import pyarrow as pa
import pytest

from sqlmine.core.encoding import describe_conditions, encode_table
from sqlmine.core.entities import read_entities
from sqlmine.core.sources import open_source
from sqlmine.core.statements import identifier
from sqlmine.udfs.table import Condition, holds

ROWS = 120
COLUMNS = {
    "integer": "(u * 50)::INTEGER - 20",
    "double": "tan(u * 3)",
    "neighbouring doubles": "0.3::DOUBLE + floor(u * 9) * 5.551115123125783e-17",
    "tiny and huge": "pow(10, u * 600 - 300)",
    "float": "(round(u, 1))::FLOAT",
    "neighbouring floats": "(1 + floor(u * 9) * 1.1920929e-7)::FLOAT",
    "decimal": "(u * 100)::DECIMAL(9, 3)",
    "wide decimal": "(u * 1e6)::DECIMAL(38, 20)",
    "hugeint": "(u * 20)::HUGEINT * 1000000000000000000000000",
    "past 2^53": "(u * 20)::BIGINT * 100000000000000000",
    "nan and infinities": "coalesce(['nan', 'inf', '-inf'][1 + floor(u * 10)::INTEGER]::DOUBLE, u)",
    "float nan": "(CASE WHEN u < 0.1 THEN 'nan' ELSE round(u, 2) END)::FLOAT",
    "zero or one": "(u > 0.5)::INTEGER",
    "boolean": "u > 0.5",
    "date": "DATE '1960-01-01' + (u * 30000)::INTEGER",
    "infinite date": "CASE WHEN u < 0.2 THEN '-infinity' WHEN u > 0.8 THEN 'infinity' "
    "ELSE DATE '2020-01-01' + (u * 9)::INTEGER END",
    "timestamp": "TIMESTAMP '2024-03-01' + to_microseconds((u * 1e11)::BIGINT)",
    "nanoseconds": "make_timestamp_ns(1700000000000000000 + (u * 9000)::BIGINT)",
    "instant": "TIMESTAMPTZ '2024-03-01 00:00:00+00' + to_seconds((u * 1e6)::BIGINT)",
    "enum": "(['low', 'mid', 'it''s'][1 + floor(u * 3)::INTEGER])::ENUM('low', 'mid', 'it''s')",
    "text": """['a''b', '"q"', 'select', '日本', ' x ', '', 'nul' || chr(0), '{{ 1 }}'][1 + id % 8]""",
    "numbers as text": "if(u < 0.1, '?', round(u * 100, 1)::VARCHAR)",
    "collated": "['a', 'A', 'b'][1 + floor(u * 3)::INTEGER] COLLATE NOCASE",
}


def random_conditions(table, generator):
    last = int(table.last_code[0])
    yield from (Condition(0, 0, 0, False, True), Condition(0, 0, 0, True, False))
    for _ in range(40):
        if table.ordered[0]:
            low, high = sorted(int(code) for code in generator.integers(1, last + 1, 2))
            low, high = [(low, high), (1, high), (low, last)][generator.integers(3)]
        else:
            low = high = int(generator.integers(1, last))
        yield Condition(0, low, high, bool(generator.integers(2)), bool(generator.integers(2)))


@pytest.mark.parametrize("name", COLUMNS)
def test_predicate_equals_codes(db, name):
    generator = np.random.default_rng(5)
    db.load("draws", pa.table({"id": np.arange(ROWS), "u": generator.random(ROWS)}))
    odd = 'my "order" by'
    db.sql(f"CREATE TABLE t AS SELECT id, if(id % 11, {COLUMNS[name]}, NULL) {identifier(odd)} FROM draws")
    with db.workspace() as work:
        work.options.update(holdout=0.3, seed=1)
        encode_table(work, read_entities(work, open_source(work, "t"), "id"), [odd], max_bins=32)
        table = work.job.table
        conditions = list(random_conditions(table, generator))
        found = pa.Table.from_pylist([condition._asdict() for condition in conditions])
        described = describe_conditions(work, work.register("found", found))
        listed = db.sql(f"SELECT {', '.join(Condition._fields)}, predicate FROM {described}").fetchall()
    assert len(listed) == len(conditions)
    assert len(np.unique(table.codes)) >= 3
    for *fields, predicate in listed:
        selected = [row for (row,) in db.sql(f"SELECT id FROM t WHERE {predicate} ORDER BY id").fetchall()]
        assert selected == [row for row in range(ROWS) if holds(Condition(*fields), table.codes[0, row])], (
            predicate
        )
