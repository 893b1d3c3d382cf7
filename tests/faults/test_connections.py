"""The caller's connection, transaction, settings and tables; other databases and other threads."""

import gc
import signal
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import duckdb
import pytest

import sqlmine
from sqlmine import SqlmineError
from sqlmine.core.interrupts import on_interrupt
from sqlmine.core.workspace import Workspace
from tests.cases import CASES, as_sql, mine
from tests.faults.results import catalogue, every_miner, failed_checks, rows_of, runs_with_rows

CASE = CASES["factors"]


@pytest.fixture
def file(tmp_path):
    """A database with the table `data` and the run `first`."""
    with sqlmine.connect(tmp_path / "study.duckdb") as db:
        db.mine_factors(**CASE(db), run="first")
    return tmp_path / "study.duckdb"


def interrupt_at(monkeypatch, failing_stage):
    fetch = Workspace.fetch

    def failing(work, stage, /, **values):
        if stage == failing_stage:
            for _ in range(2):  # The first may only halt the search.
                on_interrupt(signal.SIGINT, None)
        return fetch(work, stage, **values)

    monkeypatch.setattr(Workspace, "fetch", failing)


def together(task, count=4):
    start = Barrier(count)
    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(lambda number: (start.wait(), task(number))[1], range(count)))


@every_miner
def test_a_run_is_part_of_the_callers_transaction(shared_db, miner):
    with shared_db.connection.cursor() as cursor:
        db = sqlmine.connect(cursor)
        before = catalogue(db)
        cursor.begin()
        run = mine(db, miner, **CASES[miner](db, "uncommitted"))
        assert run.n_patterns and run.name in runs_with_rows(db) - runs_with_rows(shared_db)
        cursor.rollback()
        assert run.name not in runs_with_rows(db)
        assert catalogue(db) == before


def test_connecting_within_a_transaction_leaves_it_to_the_caller():
    with duckdb.connect() as connection:
        connection.begin()
        with sqlmine.connect(connection) as db:
            db.mine_factors(**CASE(db), run="undone")
            connection.rollback()
            with pytest.raises(SqlmineError, match="no run"):
                db.run("undone")
            connection.begin()
            db.mine_factors(**CASE(db), run="kept")
        connection.commit()
        assert connection.cursor().sql("SELECT run FROM sqlmine.runs").fetchall() == [("kept",)]


@pytest.mark.parametrize(
    "wrong",
    [{"source": "absent"}, {"source": "absent.csv"}, {"item": "absent"}, {"starts": 0}],
    ids=str,
)
def test_an_error_leaves_the_callers_transaction_usable(db, wrong):
    db.connection.begin()
    CASE(db)
    before = catalogue(db)
    with pytest.raises(SqlmineError):
        db.mine_factors(**{"source": CASE.frame(), **CASE.options, **wrong})
    db.connection.commit()
    assert catalogue(db) == before


def test_a_failure_in_a_kernel_leaves_the_callers_transaction_usable(db, monkeypatch):
    from sqlmine.udfs.job import Job

    db.connection.begin()
    arguments, before = CASE(db), catalogue(db)
    monkeypatch.setattr(Job, "_on_threads", lambda *_: bytearray(2**60))
    with pytest.raises(MemoryError):
        db.mine_factors(**arguments)
    db.connection.commit()
    assert catalogue(db) == before


@pytest.mark.parametrize("stage", ["core/basket_counts", "factors/publish", "core/publish"])
@pytest.mark.parametrize("in_transaction", [False, True])
def test_replace_keeps_the_old_run_until_the_new_one_is_whole(db, monkeypatch, stage, in_transaction):
    db.sql("SET enable_progress_bar = true")
    old = db.mine_factors(CASE.frame(), **CASE.options, run="kept")
    before = rows_of(old), catalogue(db)
    interrupt_at(monkeypatch, stage)
    if in_transaction:
        db.connection.begin()
    with pytest.raises(KeyboardInterrupt):
        db.mine_factors(CASE.frame(60), **CASE.options, run="kept", replace=True)
    db.connection.commit()
    assert (rows_of(old), catalogue(db)) == before


def test_a_taken_name_needs_replace_and_a_stored_source_goes_with_its_last_run(db):
    before = catalogue(db)
    first = db.mine_factors(CASE.frame(), **CASE.options, run="first")
    with pytest.raises(SqlmineError, match="replace := true"):
        db.mine_factors(CASE.frame(), **CASE.options, run="first")
    first = db.mine_factors(first.source, **CASE.options, run="first", replace=True)
    second = db.mine_factors(first.source, **CASE.options)
    first.drop_run()
    assert failed_checks(second) == {}
    second.drop_run()
    assert (catalogue(db), runs_with_rows(db)) == (before, set())


def test_the_users_tables_are_never_dropped(db):
    tables = ["data", "entities", "items", "found", "sqlmine_sources.source_of_mine", "sqlmine.own"]
    for table in tables:
        CASE(db, table)
    before = catalogue(db)
    for source in (CASE.frame(), "data", "sqlmine_sources.source_of_mine"):
        db.mine_factors(source, **CASE.options, run="mine", replace=True)
    db.drop_run("mine")
    with pytest.raises(SqlmineError, match="replace := true"):
        db.load("DATA", CASE.frame(3))
    assert catalogue(db) == before
    assert {db.sql(f"FROM {table}").shape for table in tables} == {CASE.frame().shape}


@pytest.mark.parametrize("kind", ["TABLE", "VIEW"])
def test_a_schema_of_the_users_own_is_left_alone(kind):
    with duckdb.connect() as connection:
        connection.sql(f"CREATE SCHEMA sqlmine; CREATE {kind} sqlmine.members AS SELECT 7")
        with pytest.raises(SqlmineError, match="your own"):
            sqlmine.connect(connection)
        assert connection.sql("FROM sqlmine.members").fetchall() == [(7,)]


@pytest.mark.parametrize(
    "setting",
    [
        "default_order = 'DESC'",
        "default_null_order = 'NULLS FIRST'",
        "default_collation = 'nocase'",
        "integer_division = true",
        "ieee_floating_point_ops = false",
    ],
)
def test_a_setting_that_changes_what_sql_means_is_refused(db, setting):
    arguments = CASE(db)
    db.sql(f"SET {setting}")
    with pytest.raises(SqlmineError, match=f"RESET {setting.split()[0]}"):
        db.mine_factors(**arguments)
    db.sql(f"RESET {setting.split()[0]}")
    assert db.mine_factors(**arguments).n_patterns


def test_duckdbs_progress_bar_is_off_for_the_length_of_a_call(db):
    arguments = CASE(db)
    db.sql("SET enable_progress_bar = true")
    with db.workspace() as work:
        assert work.fetch("core/progress_bar") == [(False,)]
    with pytest.raises(SqlmineError):
        db.mine_factors(**{**arguments, "item": "absent"})
    assert db.sql("SELECT current_setting('enable_progress_bar')").fetchall() == [(True,)]


def test_sources_and_runs_in_attached_databases(db, file):
    db.sql(f"ATTACH '{file}' AS \"my study\"")
    here = db.mine_factors("my study.data", **CASE.options, run="here")
    assert (here.source, failed_checks(here)) == ('"my study".main."data"', {})
    db.sql('CREATE SCHEMA "my study".work; USE "my study".work')
    db.sql(as_sql("factors", **CASE(db, "local"), run="there"))
    assert runs_with_rows(db) == {"first", "there"}
    db.sql('USE memory; DETACH "my study"')
    assert runs_with_rows(db) == {"here"}
    with sqlmine.connect(file) as study:
        assert failed_checks(study.run("there")) == {}


def test_a_database_called_sqlmine_is_explained(db, tmp_path):
    with pytest.raises(SqlmineError, match="ambiguous"):
        sqlmine.connect(tmp_path / "sqlmine.duckdb")
    db.sql("ATTACH ':memory:' AS sqlmine")
    with pytest.raises(SqlmineError, match="ambiguous"):
        db.mine_factors(**CASE(db))


def test_a_read_only_file_can_be_read_and_verified(file):
    before = file.read_bytes()
    with sqlmine.connect(file, read_only=True) as db:
        assert len(db.run("first").patterns) and failed_checks(db.run("first")) == {}
        assert db.sql("SELECT bool_and(passed) FROM sqlmine.verify('first')").fetchall() == [(True,)]
        for write in (lambda: db.mine_factors("data", **CASE.options), lambda: db.drop_run("first")):
            with pytest.raises(SqlmineError, match="read-only"):
                write()
    assert file.read_bytes() == before


def test_a_read_only_file_without_runs_says_so(tmp_path):
    duckdb.connect(tmp_path / "plain.duckdb").close()
    with sqlmine.connect(tmp_path / "plain.duckdb", read_only=True) as db:
        for read in (db.runs, lambda: db.run("first"), lambda: db.verify("first")):
            with pytest.raises(SqlmineError, match="no runs"):
                read()


@pytest.mark.parametrize("read_only", [False, True])
def test_a_newer_format_is_refused_and_left_alone(file, read_only):
    with duckdb.connect(file) as connection:
        connection.sql("ALTER TABLE sqlmine.format DROP definitions; UPDATE sqlmine.format SET version = 99")
    before = file.read_bytes()
    with pytest.raises(SqlmineError, match=r"format 99.*Upgrade sqlmine"):
        sqlmine.connect(file, read_only=read_only)
    assert file.read_bytes() == before


def test_another_releases_views_are_renewed(file):
    with duckdb.connect(file) as connection:
        connection.sql("DROP VIEW sqlmine.members; UPDATE sqlmine.format SET definitions = 'older'")
    with sqlmine.connect(file) as db:
        assert len(db.run("first").members) and failed_checks(db.run("first")) == {}


@pytest.mark.parametrize("hides_a_table", [False, True])
def test_a_temp_table_is_mined_from_python_and_explained_in_sql(db, hides_a_table):
    CASE(db, "data" if hides_a_table else "other", size=60)
    db.connection.register("frame", CASE.frame())
    db.sql("CREATE TEMP TABLE data AS FROM frame")
    assert len(db.mine_factors("data", **CASE.options).entities) == 120
    with pytest.raises(duckdb.Error, match="TEMP"):
        db.sql(as_sql("factors", "data", **CASE.options))


def test_a_call_without_sqlmine_says_what_to_run(file):
    with duckdb.connect(file) as connection, pytest.raises(duckdb.Error, match="sqlmine shell"):
        connection.sql(as_sql("factors", "data"))


def test_a_view_of_a_lost_table_is_explained(db):
    CASE(db)
    db.sql("CREATE VIEW shown AS FROM data")
    run = db.mine_factors("shown", **CASE.options)
    db.sql("DROP TABLE data")
    assert "shown cannot be read" in failed_checks(run)["the source is unchanged"]
    with pytest.raises(SqlmineError, match="shown cannot be read"):
        db.mine_factors("shown", **CASE.options)


def test_a_view_is_read_once(db):
    CASE(db, size=600)
    db.sql("CREATE VIEW drawn AS FROM data SEMI JOIN (FROM range(600) USING SAMPLE 90) ON basket = range")
    run = db.mine_factors("drawn", **CASE.options)
    assert sum(size for (size,) in run.supports.select("size").fetchall()) > 75
    assert "the source is unchanged" in failed_checks(run)


@pytest.mark.parametrize("way", ["one connection", "cursors", "SQL"])
def test_threads_mine_at_once(db, way):
    arguments = CASE(db)
    expected = rows_of(db.mine_factors(**arguments), ["supports"])

    def mine_twice(_):
        own = db if way == "one connection" else sqlmine.connect(db.connection.cursor())
        for _ in range(2):
            own.sql(as_sql("factors", **arguments)) if way == "SQL" else own.mine_factors(**arguments)

    together(mine_twice, 3)
    assert [rows_of(db.run(name), ["supports"]) for name in runs_with_rows(db)] == [expected] * 7


def test_a_generated_name_is_not_one_that_awaits_its_commit(db):
    arguments, other = CASE(db), sqlmine.connect(db.connection.cursor())
    db.connection.begin()
    names = {db.mine_factors(**arguments).name, other.mine_factors(**arguments).name}
    db.connection.commit()
    assert names == runs_with_rows(db) == {"factors_1", "factors_2"}


def test_threads_connect_at_once(tmp_path):
    opened = together(lambda _: sqlmine.connect(tmp_path / "new.duckdb"))
    assert [len(db.runs()) for db in opened] == [0] * 4
    for db in opened:
        db.close()


def test_calls_outlive_the_first_connection_to_an_instance(file):
    first = sqlmine.connect(file)
    with sqlmine.connect(file) as second:
        first.close()
        del first
        gc.collect()
        second.sql(as_sql("factors", "data", **CASE.options, run="second"))
    with sqlmine.connect(file) as third:
        third.sql(as_sql("factors", "data", **CASE.options, run="third"))
        assert runs_with_rows(third) == {"first", "second", "third"}
