"""mine_episodes through its public call."""

import numpy as np
import pandas as pd
import pytest

from sqlmine import SqlmineError
from tests.episodes.planted import KINDS, NOISES, ROLES, found_episodes, planted_episodes
from tests.episodes.twins import Message, decode, encode, message_bits


def chain_table(seed):
    """A Markov chain, whose episodes compete for the same events and repeat events."""
    random = np.random.default_rng(seed)
    events = np.cumsum(random.choice([0, 1, 1, 1, 1, 1, 2, 5], 3000)) % 12
    return pd.DataFrame(
        {"sequence": random.integers(40, size=3000).cumsum() // 999, "time": range(3000), "event": events}
    )


def results(run):
    tables = ("episodes", "episode_events", "episode_occurrences", "supports", "metrics")
    return [sorted(row[1:] for row in run.table(name).fetchall()) for name in tables]


@pytest.mark.parametrize("kind", KINDS)
def test_planted_episodes_are_found(db, kind):
    table, planted = planted_episodes(100, 10, **KINDS[kind])
    assert found_episodes(db.mine_episodes(table, **ROLES)) == planted


@pytest.mark.parametrize("noise", NOISES)
def test_noise_has_no_episodes(db, noise):
    run = db.mine_episodes(planted_episodes(100, 0, **noise)[0], **ROLES)
    assert run.n_patterns == 0
    assert run.metrics["total_bits"] == run.metrics["standard_bits"]
    assert "No episode" in run.notes[0]


@pytest.mark.parametrize(("seed", "max_gaps"), [(0, 30), (1, 2), (2, 0)])
@pytest.mark.parametrize("make", [chain_table, lambda seed: planted_episodes(seed, 8, 5000)[0]])
def test_the_model_decodes_to_the_data_in_the_stated_bits(db, make, seed, max_gaps):
    table = make(seed)
    run = db.mine_episodes(table, **ROLES, max_gaps=max_gaps)
    sequences = {str(key): rows.event.astype(str).tolist() for key, rows in table.groupby("sequence")}
    message = encode(sequences, run)
    assert list(decode(message)) == list(sequences.values())
    assert run.metrics["total_bits"] == pytest.approx(message_bits(message))
    plain = Message(message.lengths, [(event,) for events in sequences.values() for event in events], [])
    assert run.metrics["standard_bits"] == pytest.approx(message_bits(plain))
    episodes = run.patterns.df()
    assert episodes.code_bits.tolist() == pytest.approx(np.log2(len(message.codes) / episodes.usage).tolist())
    assert episodes.saved_bits.min() >= 0
    assert run.episode_occurrences.df().gaps.max() <= max_gaps
    assert run.verify().df().passed.all()


def test_row_order_and_threads_change_nothing(db):
    table, _ = planted_episodes(3, 20, events=70_000, skew=1)
    table["time"] //= 2
    first = db.mine_episodes(table, **ROLES)
    db.sql("SET threads = 1")
    assert results(db.mine_episodes(table.sample(frac=1, random_state=0), **ROLES)) == results(first)
    assert "35,000 events tie" in first.notes[0]


def test_verify_sees_a_moved_occurrence(db):
    run = db.mine_episodes(planted_episodes(0, 2, 2000)[0], **ROLES)
    db.sql(
        "UPDATE sqlmine.episode_occurrences SET first_place = first_place + 1, last_place = last_place + 1"
    )
    assert run.verify().filter("NOT passed").df().test.tolist() == ["occurrences hold their episodes"]


def test_an_episode_never_spans_two_sequences(db):
    rows = [
        (key, time, event) for key in range(200) for time, event in enumerate(["in", str(key % 50), "out"])
    ]
    run = db.mine_episodes(pd.DataFrame(rows, columns=["sequence", "time", "event"]), **ROLES)
    assert found_episodes(run) == {"in out"}


def test_without_id_all_rows_are_one_sequence(db):
    table, planted = planted_episodes(0, 3, 3000)
    run = db.mine_episodes(table.assign(time=range(3000)), event="event", order_by="time")
    assert found_episodes(run) == planted
    assert run.verify().df().passed.all()


def test_sql_call_with_odd_names_and_missing_values(db):
    db.sql("""
        CREATE TABLE log AS
        SELECT i // 10 AS "the ""id", TIMESTAMP '2024-01-01' + to_minutes(i) AS "order",
            CASE i % 10 WHEN 2 THEN 'it''s up' WHEN 3 THEN '写' WHEN 9 THEN NULL
                ELSE md5(i::VARCHAR)[:2] END AS place
        FROM range(1000) AS numbers(i)
        UNION ALL VALUES (0, NULL, 'only here'), (500, NULL, NULL)
    """)
    roles = """id := 'the "id', event := 'PLACE', order_by := 'order'"""
    db.sql(f"CALL sqlmine.mine_episodes('log', {roles}, run := 'r')").fetchall()
    run = db.run("r")
    assert found_episodes(run) == {"it's up, 写"}
    assert run.episode_occurrences.fetchall()[0][2:] == (
        "0",
        3,
        4,
        "2024-01-01 00:02:00",
        "2024-01-01 00:03:00",
        0,
    )
    assert "102 rows were dropped" in run.notes[0]
    assert run.verify().df().passed.all()


@pytest.mark.parametrize("rows", [1, 500])
def test_one_event(db, rows):
    run = db.mine_episodes(pd.DataFrame({"sequence": 0, "time": range(rows), "event": "a"}), **ROLES)
    assert run.n_patterns == 0


def test_a_time_limit_publishes_a_valid_model(db):
    run = db.mine_episodes(chain_table(0), **ROLES, time_limit=1e-6)
    assert run.status == "time_limit"
    assert run.metrics["total_bits"] <= run.metrics["standard_bits"]
    assert run.verify().df().passed.all()


@pytest.mark.parametrize(
    ("select", "options", "message"),
    [
        ("1 AS event", {"event": "evnt"}, "no column 'evnt'"),
        ("1 AS event", {"order_by": "event"}, "cannot be both"),
        ("1 AS event", {"max_gaps": -1}, "max_gaps must be"),
        ("[1] AS event", {}, "holds lists"),
        ("NULL::VARCHAR AS event", {}, "no items"),
        ("1 AS event WHERE false", {}, "no rows"),
    ],
)
def test_bad_input(db, select, options, message):
    db.sql(f"CREATE TABLE log AS SELECT 1 AS sequence, 1 AS time, {select}")
    with pytest.raises(SqlmineError, match=message):
        db.mine_episodes("log", **{**ROLES, **options})


def test_a_long_episode_is_described_by_its_opening(db):
    db.sql(
        """CREATE TABLE copies AS SELECT sequence, time, 'w' || time AS event
        FROM range(30) AS sequences(sequence), range(20) AS times(time)"""
    )
    run = db.mine_episodes("copies", **ROLES)
    words = [f"w{time}" for time in range(20)]
    assert run.patterns.df().episode[0] == " ".join(words)
    assert run.table("patterns").df().description[0].startswith(" ".join(words[:12]) + " and 8 more: in this")
