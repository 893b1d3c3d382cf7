import math
from itertools import combinations, product

import numpy as np
import pytest

from benchmarks._matrices import as_baskets, planted_blocks, planted_graph
from sqlmine import SqlmineError
from sqlmine.udfs.blocks.encoding import bits_by_block, total_bits
from sqlmine.udfs.blocks.graph import Shape, build_graph, group_nodes, single_block
from sqlmine.udfs.blocks.merging import merge_groups, merge_saving
from sqlmine.udfs.blocks.moving import settle
from sqlmine.udfs.blocks.splitting import split_groups
from sqlmine.udfs.code_lengths import universal_bits

TOY = ["B", "ADE", "BF", "ADE", "ABCF", "ABDEF", "BCF", "C", "BC"]
KINDS = [None, "directed", "undirected"]
GO = np.zeros(1, np.uint8)


def graph_of(matrix, kind=None, free_order=False):
    rows, items = (side.astype(np.int32) for side in matrix.nonzero())
    shape = Shape(kind is None, kind != "undirected", False, free_order)
    return build_graph(rows, items, len(matrix), 0 if kind else matrix.shape[1], shape)


def random_case(seed, kind):
    random = np.random.default_rng(seed)
    matrix = random.random((30, 30)) < 0.3
    if seed % 2:
        np.fill_diagonal(matrix, False)
    labels = random.permutation(30) % 4
    return matrix, labels if kind else np.append(labels, 4 + random.permutation(30) % 3)


def cells_by_block(row_groups, item_groups, kind, has_loops):
    blocks = {}
    for (row, one), (item, other) in product(row_groups.items(), item_groups.items()):
        if kind and ((row == item and not has_loops) or (kind == "undirected" and row > item)):
            continue
        block = tuple(sorted((one, other))) if kind == "undirected" else (one, other)
        blocks.setdefault(block, []).append((row, item))
    return blocks


def slow_partition_bits(labels):
    sizes = sorted(np.unique(labels, return_counts=True)[1].tolist(), reverse=True)
    bounds = [sum(sizes[index:]) - len(sizes) + index + 1 for index in range(len(sizes) - 1)]
    ways = math.factorial(len(labels)) // math.prod(map(math.factorial, sizes))
    return universal_bits(len(labels)) + universal_bits(len(sizes)) + math.log2(math.prod(bounds) * ways)


def slow_bits(matrix, labels, kind):
    rows, items = (labels, labels) if kind else np.split(labels, [len(matrix)])
    matrix = matrix | matrix.T if kind == "undirected" else matrix
    bits = slow_partition_bits(rows) + (1 if kind else slow_partition_bits(items))
    groups = dict(enumerate(rows)), dict(enumerate(items))
    for cells in cells_by_block(*groups, kind, matrix.diagonal().any()).values():
        values = [matrix[cell] for cell in cells]
        bits += math.log2(len(values) + 1) + sum(
            math.log2(len(values) / values.count(value)) for value in values
        )
    return bits


def groups_of(run, axis):
    return {int(member): group for _, side, group, member in run.block_groups.fetchall() if side == axis}


def same_partition(found, planted):
    return len(set(zip(map(found.get, range(len(planted))), planted, strict=True))) == len(set(planted))


def assert_verified(db, run):
    assert [row for row in db.verify(run.name).fetchall() if not row[1]] == []


def test_the_surveys_figure_4():
    graph = graph_of(np.array([[item in row for item in "ABCDEF"] for row in TOY]), free_order=True)
    labels = np.array([2, 1, 0, 1, 0, 1, 0, 2, 0, 3, 4, 4, 3, 3, 4])
    assert total_bits(single_block(graph)) == pytest.approx(118.202, abs=5e-4)
    assert total_bits(group_nodes(graph, labels)) == pytest.approx(113.430, abs=5e-4)


def test_the_search_matches_figure_4(db):
    db.sql(f"CREATE TABLE toy AS SELECT unnest({[list(row) for row in TOY]}) AS items")
    run = db.mine_blocks("toy", encoding="survey")
    assert run.metrics["standard_bits"] == pytest.approx(118.202, abs=5e-4)
    assert run.metrics["total_bits"] <= 113.430
    assert_verified(db, run)


@pytest.mark.parametrize(("seed", "kind"), list(product(range(4), KINDS)))
def test_every_step_keeps_the_counts_of_the_slow_twin(seed, kind):
    matrix, labels = random_case(seed, kind)
    graph = graph_of(matrix, kind)
    grouping = split_groups(graph, group_nodes(graph, labels), 8, (seed, 0), GO)
    assert len(grouping.sizes) == 2 * len(set(labels))
    split = total_bits(grouping)
    assert split == pytest.approx(slow_bits(matrix, grouping.group_of, kind))
    settle(graph, grouping, 5, GO)
    assert split > total_bits(grouping) == pytest.approx(slow_bits(matrix, grouping.group_of, kind))
    merged = merge_groups(graph, grouping, 3, GO)
    alive = np.flatnonzero(grouping.sizes)
    assert merged.row_groups <= 3
    assert np.array_equal(grouping.ones[np.ix_(alive, alive)], merged.ones)


@pytest.mark.parametrize(("seed", "kind"), list(product(range(2), KINDS)))
def test_merge_savings_match_the_slow_twin(seed, kind):
    matrix, labels = random_case(seed, kind)
    grouping = group_nodes(graph_of(matrix, kind), labels)
    for one, other in combinations(range(4), 2):
        exact = slow_bits(matrix, labels, kind) - slow_bits(
            matrix, np.where(labels == other, one, labels), kind
        )
        # The cost of the groups' sizes is estimated.
        assert merge_saving(grouping, bits_by_block(grouping), one, other) == pytest.approx(exact, abs=1.5)


@pytest.mark.parametrize("groups", [2, 5, 9])
def test_planted_blocks_are_found(db, groups):
    matrix, row_groups, item_groups = planted_blocks(100 + groups, 360, 270, groups, 0.6, 0.08)
    run = db.mine_blocks(as_baskets(matrix), id="id")
    assert (run.metrics["row_groups"], run.metrics["item_groups"], run.n_patterns) == (groups,) * 3
    assert same_partition(groups_of(run, "entity"), row_groups)
    assert same_partition(groups_of(run, "item"), item_groups)
    assert_verified(db, run)


@pytest.mark.parametrize("kind", KINDS[1:])
def test_planted_communities_are_found(db, kind):
    matrix, labels = planted_graph(7, 300, 6, 0.4, 0.03)
    run = db.mine_blocks(as_baskets(matrix), id="id", item="item", graph=kind)
    assert run.metrics["row_groups"] == 6
    assert same_partition(groups_of(run, "entity"), labels)
    assert_verified(db, run)


@pytest.mark.parametrize(("density", "kind"), list(product([0.02, 0.5], KINDS)))
def test_noise_is_one_block(db, density, kind):
    matrix = np.random.default_rng(3).random((200, 200)) < density
    np.fill_diagonal(matrix, False)
    run = db.mine_blocks(as_baskets(matrix), id="id", item="item", graph=kind)
    assert (len(run.patterns), run.n_patterns, len(run.block_outliers)) == (1, 0, 0)
    assert run.metrics["total_bits"] == run.metrics["standard_bits"]
    assert "one block" in run.notes[0]


def cells_at(index, cells, ones):
    """The choice of `ones` cells that has this index in the combinatorial number system."""
    for place in reversed(range(len(cells))):
        if ones and index >= math.comb(place, ones):
            index, ones = index - math.comb(place, ones), ones - 1
            yield cells[place]


@pytest.mark.parametrize("kind", KINDS)
def test_a_message_of_the_stated_length_decodes_to_the_data(db, kind):
    matrix, _ = planted_graph(5, 60, 3, 0.7, 0.1)
    matrix[4, 4] = True
    matrix = np.triu(matrix) if kind == "undirected" else matrix
    run = db.mine_blocks(as_baskets(matrix), id="id", item="item", graph=kind)
    blocks, decoded = cells_by_block(groups_of(run, "entity"), groups_of(run, "item"), kind, True), set()
    assert len(blocks) > 1
    for one, other, ones, bits in run.patterns.select("row_group, item_group, ones, bits").fetchall():
        cells = blocks[one, other]
        places = [place for place, cell in enumerate(cells) if matrix[cell]]
        index = sum(math.comb(place, count) for count, place in enumerate(places, 1))
        assert math.log2((len(cells) + 1) * math.comb(len(cells), ones)) <= bits + 1e-9
        decoded.update(cells_at(index, cells, ones))
    assert decoded == set(zip(*matrix.nonzero(), strict=True))


def test_the_edge_between_two_cliques_is_the_outlier(db):
    db.sql("""CREATE TABLE mail AS SELECT a::VARCHAR AS sender, b AS receiver
        FROM range(24) x(a), range(24) y(b) WHERE a < b AND a // 12 = b // 12 OR (a, b) = (20, 3)""")
    run = db.mine_blocks("mail", id="sender", item="receiver", graph="undirected")
    [(_, rank, entity, item, _, bits)] = run.block_outliers.fetchall()
    assert (rank, {entity, item}) == (1, {"3", "20"})
    assert bits == pytest.approx(math.log2(144) + 143 * math.log2(144 / 143))
    assert run.patterns.select("density").fetchall()[:2] == [(1.0,), (1.0,)]
    assert_verified(db, run)


def test_input_form_row_order_and_threads_change_nothing(db):
    matrix, *_ = planted_blocks(1, 200, 40, 4, 0.5, 0.2)
    db.load("lists", as_baskets(matrix))
    db.sql("CREATE TABLE pairs AS SELECT id, unnest(item || item) AS item FROM lists ORDER BY hash(id)")
    columns = ", ".join(
        f'list_contains(item, {item}){"::INTEGER" * (item % 2)} AS "{item}"' for item in range(40)
    )
    db.sql(f"CREATE TABLE wide AS SELECT id, 'x' AS name, {columns} FROM lists")
    found = []
    for threads, table in enumerate(["lists", "pairs", "wide"], 1):
        db.sql(f"SET threads = {threads}")
        run = db.mine_blocks(table, id="id")
        found.append((run.metrics, groups_of(run, "entity"), groups_of(run, "item")))
        assert_verified(db, run)
    assert found[0] == found[1] == found[2]
    assert "left out" in run.notes[0]


def test_limits_hold(db):
    baskets = as_baskets(planted_blocks(2, 200, 200, 8, 0.7, 0.05)[0])
    run = db.mine_blocks(baskets, id="id", max_groups=3, max_outliers=7)
    assert (run.metrics["row_groups"], run.metrics["item_groups"], len(run.block_outliers)) == (3, 3, 7)
    assert "max_groups" in run.notes[0]
    assert [row[1] for row in run.block_outliers.fetchall()] == list(range(1, 8))
    run = db.mine_blocks(baskets, id="id", time_limit=1e-6)
    assert run.status == "time_limit"
    assert_verified(db, run)


@pytest.mark.parametrize(("edge", "kind"), list(product(["1, 1", "1, 2"], KINDS)))
def test_one_row(db, edge, kind):
    db.sql(f"CREATE TABLE one AS FROM (VALUES ({edge})) AS edge(a, b)")
    run = db.mine_blocks("one", id="a", item="b", graph=kind)
    assert run.patterns.select("ones").fetchall() == [(1,)]
    assert_verified(db, run)


@pytest.mark.parametrize(
    ("select", "options", "message"),
    [
        ("1 AS a, 2 AS b", {"graph": "directed"}, "two ends of an edge"),
        ("1 AS a, NULL::INTEGER AS b", {"graph": "directed", "id": "a", "item": "b"}, "both ends"),
        ("1 AS a, 2 AS b WHERE false", {"id": "a", "item": "b"}, "no rows"),
        ("5 AS a, 'x' AS b", {}, "no column of true and false"),
        ("false AS a, 0 AS b", {}, "No cell"),
        ("true AS a, 7 AS b", {"columns": ["a", "b"]}, "'b' cannot be used"),
    ],
)
def test_bad_input_is_named(db, select, options, message):
    db.sql(f"CREATE TABLE bad AS SELECT {select}")
    with pytest.raises(SqlmineError, match=message):
        db.mine_blocks("bad", **options)


def test_a_sql_call_runs_and_verify_sees_a_changed_block(db):
    db.load("lists", as_baskets(planted_blocks(1, 60, 40, 2, 0.8, 0.1)[0]))
    assert db.sql("CALL sqlmine.mine_blocks('lists', id := 'id', run := 'b')").fetchall()[0][2] == 2
    db.sql("UPDATE sqlmine.blocks SET ones = ones + 1 WHERE pattern = 1")
    assert sum(not passed for _, passed, _ in db.verify("b").fetchall()) == 1
