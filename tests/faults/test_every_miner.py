"""What holds for all miners: odd and scant input, repeatability, verify and memory."""

import pytest

from sqlmine import SqlmineError
from sqlmine.core.statements import identifier
from sqlmine.core.workspace import Workspace
from sqlmine.miners import MINERS
from tests.cases import CASES, as_sql, create_table, mine
from tests.faults.results import catalogue, every_miner, failed_checks, rows_of

ODD_NAMES = ['a "b"; --', "it's {{ 1 }}", "select", "体温 🌡", "a.b\nc", "[x]*?", "$1 %s \\"]
# The stages' own words for their columns and subqueries.
INNER_NAMES = ["position", "value", "item", "entities", "key", "held_out", "run"]
ODD_TEXT = '\'); DROP TABLE odd; -- "{{ x }}" 値\n\\%_,'


def renamed(option, names):
    match option:
        case str():
            return names.get(option, option)
        case list():
            return [renamed(item, names) for item in option]
        case dict():
            return {key: renamed(item, names) for key, item in option.items()}
    return option


def test_every_miner_has_a_case():
    assert CASES.keys() == MINERS.keys()


@every_miner
def test_a_run_finds_something_and_verifies(plain_run, miner):
    run = plain_run(miner)
    assert (run.status, run.n_patterns > 0, failed_checks(run)) == ("complete", True, {})
    assert len(run.verify().fetchall()) > 4


@every_miner
def test_row_order_threads_and_the_way_of_calling_change_nothing(db, plain_run, miner):
    case = CASES[miner]
    create_table(db.connection, "shuffled", case.frame().sample(frac=1, random_state=1))
    db.sql("SET preserve_insertion_order = false")
    for threads in (1, 5):
        db.sql(f"SET threads = {threads}")
        before = catalogue(db)
        db.sql(as_sql(miner, "shuffled", run="again", replace=True, **case.options))
        assert rows_of(db.run("again")) == rows_of(plain_run(miner))
        assert catalogue(db) == before
    assert (
        db.sql("FROM duckdb_functions() WHERE regexp_matches(function_name, '^sqlmine_.*_')").fetchall() == []
    )


@every_miner
@pytest.mark.parametrize(
    "names", [ODD_NAMES, INNER_NAMES, INNER_NAMES[::-1]], ids=["odd", "inner", "inner_2"]
)
def test_names_and_values_stay_data(shared_db, plain_run, miner, names):
    frame = CASES[miner].frame()
    for column in frame.select_dtypes(exclude=["number", "bool"]):
        frame[column] += ODD_TEXT
    new_names = dict(zip(frame.columns, names, strict=False))
    table = f'odd {miner}\'s "table"; --'
    create_table(shared_db.connection, identifier(table), frame.rename(columns=new_names))
    options = renamed(CASES[miner].options, new_names)
    shared_db.sql(as_sql(miner, table, run=ODD_TEXT, replace=True, **options))
    run = shared_db.run(ODD_TEXT)
    assert failed_checks(run) == {}
    assert bitmaps(run) == bitmaps(plain_run(miner))
    if MINERS[miner].predict and "target" in options:
        assert {row[1] for row in run.predict().fetchall()} & {"ill" + ODD_TEXT, "well" + ODD_TEXT}


def bitmaps(run):
    return run.supports.select("pattern, part, bitmap").order("ALL").fetchall()


def outcome_of(db, miner, frame):
    """A run that verifies and explains itself if it is empty, or else the one line of an error."""
    create_table(db.connection, "scant", frame)
    try:
        run = mine(db, miner, source="scant", **CASES[miner].options)
    except SqlmineError as error:
        assert "\n" not in str(error)
        return str(error)
    assert failed_checks(run) == {}
    assert run.n_patterns or run.notes
    return run


@every_miner
def test_an_empty_table_is_refused(shared_db, miner):
    arguments = CASES[miner](shared_db, "emptied")
    shared_db.sql("DELETE FROM emptied")
    with pytest.raises(SqlmineError, match="emptied has no rows"):
        mine(shared_db, miner, **arguments)


@every_miner
@pytest.mark.parametrize("rows", [1, 2])
def test_a_row_or_two_give_a_result_or_a_reason(shared_db, miner, rows):
    assert outcome_of(shared_db, miner, CASES[miner].frame().head(rows))


@every_miner
def test_columns_with_no_values_are_refused(shared_db, miner):
    frame = CASES[miner].frame().convert_dtypes()
    frame.iloc[:, 1:] = None
    assert isinstance(outcome_of(shared_db, miner, frame), str)


@pytest.mark.parametrize("miner", ["pattern_pairs", "triclusters"])
def test_one_class_gives_a_result_or_a_reason(shared_db, miner):
    outcome = outcome_of(shared_db, miner, CASES[miner].frame().assign(outcome="well"))
    assert "only one class" in outcome if miner == "pattern_pairs" else outcome.status == "complete"


NOTHING_TO_FIND = {
    "redescriptions": {"min_jaccard": 0.99},
    "pattern_pairs": {"fuzziness": 0, "max_conditions": 1, "columns": ["cough"]},
    "triclusters": {"delta": 1e-12},
    "code_table": {"min_support": 100},
}


@every_miner
def test_finding_nothing_is_explained(shared_db, miner):
    arguments = CASES[miner](shared_db, "noise", planted=False)
    run = mine(shared_db, miner, **{**arguments, **NOTHING_TO_FIND.get(miner, {})})
    assert run.n_patterns == (miner == "segments")  # The whole series is one segment.
    assert any(note.startswith("No ") for note in run.notes)
    assert failed_checks(run) == {}


@pytest.fixture
def undone(shared_db, plain_run, miner):
    """The miner's run, in a transaction that is rolled back."""
    run = plain_run(miner)
    shared_db.connection.begin()
    yield run
    shared_db.connection.rollback()


@every_miner
@pytest.mark.parametrize(
    "change",
    [
        "UPDATE {table} SET {column} = (SELECT max({column}) FROM {table}) WHERE rowid < 4",
        "DELETE FROM {table} WHERE rowid = 3",
        "ALTER TABLE {table} DROP COLUMN {column}",
        "DROP TABLE {table}",
    ],
    ids=["value", "row", "column", "table"],
)
def test_verify_notices_a_changed_source(shared_db, undone, miner, change):
    shared_db.sql(change.format(table=undone.source, column=CASES[miner].frame().columns[1]))
    assert failed_checks(undone)["the source is unchanged"]


@every_miner
def test_verify_notices_a_changed_result(shared_db, undone):
    shared_db.sql(f"UPDATE sqlmine.supports SET bitmap = bitmap >> 1 WHERE run = '{undone.name}'")
    failed = failed_checks(undone)
    assert failed and "the source is unchanged" not in failed


@every_miner
def test_memory_is_estimated_before_the_search(shared_db, miner, monkeypatch):
    arguments, fetch = CASES[miner](shared_db), Workspace.fetch

    def with_small_limit(work, stage, /, **values):  # A real limit this low would stop DuckDB itself first.
        return [(3_000,)] if stage == "core/memory_limit" else fetch(work, stage, **values)

    monkeypatch.setattr(Workspace, "fetch", with_small_limit)
    monkeypatch.setattr(Workspace, "search", lambda *_, **__: pytest.fail("The search began."))
    with pytest.raises(SqlmineError, match=r"needs about .* or raise it with SET memory_limit"):
        mine(shared_db, miner, **arguments)


def test_the_memory_limit_is_duckdbs_own(db):
    arguments = CASES["blocks"](db, size=2_500)
    db.sql("SET memory_limit = '100MB'")
    with pytest.raises(SqlmineError, match=r"memory_limit is 0\.10 GB\. .*lower max_groups"):
        db.mine_blocks(**arguments, max_groups=2_000)
