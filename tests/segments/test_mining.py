"""mine_segments through its public call."""

import math

import numpy as np
import pandas as pd
import pytest

from sqlmine import SqlmineError
from sqlmine.udfs.code_lengths import universal_bits
from tests.segments.planted import (
    EVENTS,
    NOISES,
    VALUES,
    found_all,
    noise_events,
    noise_values,
    planted_events,
    planted_values,
)
from tests.segments.twins import grouping_bits


def results(run):
    tables = ("segments", "segment_groups", "segment_events", "supports", "metrics")
    return [sorted(row[1:] for row in run.table(name).fetchall()) for name in tables]


@pytest.mark.parametrize(("steps", "algorithm"), [(1500, "exact"), (30_000, "greedy")])
def test_planted_levels_are_found(db, steps, algorithm):
    table, starts = planted_values(100, steps, 8)
    run = db.mine_segments(table, **VALUES)
    assert found_all(run, starts)
    assert (run.parameters["algorithm"], run.parameters["noise"]) == (algorithm, "normal")
    assert run.verify().df().passed.all()


@pytest.mark.parametrize(("steps", "algorithm"), [(300, "exact"), (5000, "greedy")])
def test_planted_segments_and_groups_are_found(db, steps, algorithm):
    table, starts, is_busy = planted_events(100, steps, 4)
    run = db.mine_segments(table, **EVENTS)
    assert found_all(run, starts)
    assert run.parameters["algorithm"] == algorithm
    first_groups = run.segment_events.df().query("event_group == 1").groupby("pattern").event
    assert [sorted(map(int, events)) for _, events in first_groups] == [
        list(*np.nonzero(row)) for row in is_busy
    ]
    assert run.verify().df().passed.all()


def test_a_short_burst_in_a_long_series_is_found(db):
    table = noise_values(0, 50_000, "normal")
    table.loc[31_007:31_011, "value"] += 8
    assert db.mine_segments(table, **VALUES).patterns.df().first_step.tolist() == [0, 31_007, 31_012]


def test_a_change_under_skewed_noise_is_found(db):
    table = noise_values(100, 3000, "skewed")
    table.loc[1000:1999, "value"] *= 5
    run = db.mine_segments(table, **VALUES)
    assert found_all(run, [0, 1000, 2000])
    assert run.parameters["noise"] == "histogram"
    assert db.mine_segments(table, **VALUES, noise="normal").metrics["total_bits"] > run.metrics["total_bits"]


@pytest.mark.parametrize("kind", [*NOISES, "events"])
@pytest.mark.parametrize("steps", [200, 5000])
def test_noise_is_one_segment(db, kind, steps):
    if kind == "events":
        run = db.mine_segments(noise_events(100, steps), **EVENTS)
    else:
        run = db.mine_segments(noise_values(100, steps, kind), **VALUES)
    assert run.n_patterns == 1
    assert run.metrics["total_bits"] == run.metrics["standard_bits"]
    assert "No cut" in run.notes[-1]


def rank_of(cells):
    """A block's index among those with as many ones."""
    return sum(math.comb(place, ones) for ones, place in enumerate(np.flatnonzero(cells).tolist(), 1))


def block_at(rank, ones, size):
    cells = np.zeros(size, bool)
    for place in reversed(range(size)):
        if ones and math.comb(place, ones) <= rank:
            cells[place], rank, ones = True, rank - math.comb(place, ones), ones - 1
    return cells


def test_an_event_model_decodes_to_the_data_in_the_stated_bits(db):
    table, *_ = planted_events(1, 200, 3, alphabet=12, rates=(0.9, 0.01))
    run = db.mine_segments(table, **EVENTS)
    occurs = pd.crosstab(table.time, table.event).reindex(range(200), fill_value=0) > 0
    decoded, events, groups = occurs & False, run.segment_events.df(), run.segment_groups.df()
    for segment in run.patterns.df().itertuples():
        steps, counts = slice(segment.first_step, segment.first_step + segment.n_steps - 1), []
        listed = events[events.pattern == segment.pattern].astype({"event": int}).set_index("event")
        group_of = listed.event_group.reindex(occurs.columns, fill_value=segment.n_groups)
        for group in groups[groups.pattern == segment.pattern].itertuples():
            block = occurs.loc[steps, group_of == group.event_group]
            rank, size = rank_of(block.to_numpy()), group.n_events * segment.n_steps
            decoded.loc[steps, block.columns] = block_at(rank, group.occurrences, size).reshape(block.shape)
            counts.append(block.sum().tolist())
        # An index among C(cells, ones) blocks costs no more than the entropy that is stated.
        assert segment.bits == pytest.approx(math.log2(200) + grouping_bits(counts, segment.n_steps))
    assert decoded.equals(occurs)
    header_bits = universal_bits(200) + universal_bits(occurs.shape[1])
    assert run.metrics["total_bits"] == pytest.approx(header_bits + run.patterns.df().bits.sum())


def test_a_numeric_model_and_whole_errors_give_the_data(db):
    table = planted_values(1, 500, 4)[0].round(2)
    run = db.mine_segments(table, **VALUES)
    segments, unit = run.patterns.df(), run.metrics["resolution"]
    levels = np.repeat((segments.level / unit).round(), segments.n_steps).to_numpy()
    errors = (table.value / unit - levels).round().astype(int)
    assert ((levels + errors) * unit).tolist() == pytest.approx(table.value.tolist(), abs=1e-12)
    assert errors.std() * unit == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("roles", [VALUES, EVENTS])
def test_row_order_and_threads_change_nothing(db, roles):
    table = planted_values(2, 120_000, 9)[0] if roles is VALUES else planted_events(2, 35_000, 9, 8)[0]
    if roles is VALUES:
        table["time"] //= 3
    first = db.mine_segments(table, **roles)
    db.sql("SET threads = 1")
    assert results(db.mine_segments(table.sample(frac=1, random_state=0), **roles)) == results(first)


@pytest.mark.parametrize(
    ("time", "silence"),
    [
        ("-1000 + 10 * i", ("-500", "-10")),
        ("DATE '2024-01-01' + 7 * i::INTEGER", ("2024-12-16", "2025-11-24")),
        ("TIMESTAMP '2024-01-01' + to_hours(i)", ("2024-01-03 02:00:00", "2024-01-05 03:00:00")),
    ],
)
def test_silence_on_an_even_grid_is_a_segment(db, time, silence):
    db.sql(
        f"CREATE TABLE log AS SELECT {time} AS time, 'up' AS event FROM range(150) n(i) WHERE i // 50 <> 1"
    )
    run = db.mine_segments("log", **EVENTS)
    assert run.patterns.select("starts_at, ends_at, n_steps, support").fetchall()[1] == (*silence, 50, 0)
    assert run.verify().df().passed.all()
    assert db.mine_segments("log", **EVENTS, empty_steps=False).n_patterns == 1


@pytest.mark.parametrize(
    "time",
    [
        "i * i",
        "i / 7",
        "(i / 7)::FLOAT",
        "printf('it''s %03d', i)",
        "i::HUGEINT << 70",
        "TIMESTAMPTZ '2024-01-01' + to_hours(i + i // 30)",
        "TIMESTAMP_NS '2024-01-01' + to_hours(i + i // 30)",
        "if(i = 99, 'infinity', DATE '2024-01-01' + i::INTEGER)",
    ],
)
def test_predicates_select_the_segments_for_any_type_of_time(db, time):
    columns = f"""{time} AS "a ""time", ['x', (i // 50)::VARCHAR] AS step"""
    db.sql(f"CREATE TABLE log AS SELECT {columns} FROM range(100) n(i)")
    db.sql(
        """CALL sqlmine.mine_segments('log', event := 'STEP', order_by := 'a "time', run := 'r')"""
    ).fetchall()
    run = db.run("r")
    assert run.patterns.df().support.tolist() == [50, 50]
    assert run.verify().df().passed.all()


def test_missing_values_are_dropped_and_rows_can_be_the_order(db):
    table = planted_values(0, 300, 2)[0]
    table.loc[[0, 7, 299], "value"] = [np.nan, np.inf, np.nan]
    run = db.mine_segments(table, value="value")
    assert (run.n_patterns, run.patterns.df().occurrences.sum()) == (2, 297)
    assert "3 rows were dropped" in run.notes[0]
    assert run.verify().df().passed.all()
    db.sql("UPDATE sqlmine.segments SET level = level + 0.01")
    assert run.verify().filter("NOT passed").df().test.tolist() == ["levels and spreads"]


def test_an_extreme_value_is_noted(db):
    table = noise_values(0, 300, "normal")
    table.loc[5, "value"] = 1e9
    assert "Extreme values" in db.mine_segments(table, **VALUES).notes[0]


@pytest.mark.parametrize("rows", [1, 2, 100])
@pytest.mark.parametrize("roles", [VALUES, EVENTS])
def test_a_constant_is_one_segment(db, rows, roles):
    assert (
        db.mine_segments(pd.DataFrame({"time": range(rows), "value": 3.5, "event": "a"}), **roles).n_patterns
        == 1
    )


def test_a_time_limit_publishes_a_valid_model(db):
    run = db.mine_segments(planted_values(0, 40_000, 5)[0], **VALUES, algorithm="exact", time_limit=0.5)
    assert run.status == "time_limit"
    assert run.metrics["total_bits"] <= run.metrics["standard_bits"]
    assert run.verify().df().passed.all()


@pytest.mark.parametrize(
    ("value", "options", "message"),
    [
        ("1", {"value": None}, "either event"),
        ("1", {"event": "time"}, "either event"),
        ("1", {"value": None, "event": "value", "noise": "normal"}, "does not go with event"),
        ("1", {"order_by": "tim"}, "no column 'tim'"),
        ("1", {"order_by": "value"}, "cannot be both"),
        ("1", {"algorithm": "exact"}, "at most 50,000 steps"),
        ("'a'", {}, "not a number"),
        ("'nan'::DOUBLE", {}, "no finite numbers"),
        ("1e200 * i", {}, "Rescale"),
    ],
)
def test_bad_input(db, value, options, message):
    db.sql(f"CREATE TABLE series AS SELECT i AS time, {value} AS value FROM range(50001) n(i)")
    with pytest.raises(SqlmineError, match=message):
        db.mine_segments("series", **{**VALUES, **options})
