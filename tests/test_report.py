"""The report, run.plot and the notebook display."""

import html
import json
import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import sqlmine
from sqlmine import SqlmineError
from sqlmine.miners import MINERS
from sqlmine.report.page import page
from tests.cases import CASES, create_table, mine

graphs = pytest.importorskip("plotly.graph_objects")

MARKUP = "</script><b>$x$&lt;"


def figures(path):
    """The charts of each run that has findings, as they are embedded."""
    found = re.findall(r'<script type="application/json">(.*?)</script>', path.read_text(encoding="utf-8"))
    return [json.loads(text) for text in found]


def visible(path):
    """The page up to plotly.js."""
    return path.read_text(encoding="utf-8").partition("<footer>")[0]


def mine_markup(db, miner):
    """The miner's case, with markup in every text, in the run's name and in a column that is tested."""
    frame = CASES[miner].frame().rename(columns={"pulse": MARKUP})
    for column in frame.select_dtypes(exclude=["number", "bool"]):
        frame[column] = MARKUP + frame[column]
    create_table(db.connection, miner, frame)
    options = CASES[miner].options
    if "views" in options:
        options = {**options, "views": {MARKUP: [MARKUP], "records": ["marker"]}}
    return mine(db, miner, source=miner, run=f"{miner}{MARKUP}", **options)


@pytest.fixture
def output(tmp_path):
    return tmp_path / "report.html"


@pytest.mark.parametrize("miner", MINERS)
def test_every_chart_is_valid_and_the_same_as_plot(db, output, miner):
    run = mine(db, miner, **CASES[miner](db))
    assert db.report(output) == str(output)
    [charts] = figures(output)
    assert charts
    for name, chart in charts.items():
        assert chart["figure"] or len(chart["byPattern"]) == run.n_patterns
        pattern, drawn = (1, chart["figure"]) if chart["figure"] else chart["byPattern"].popitem()
        assert graphs.Figure(drawn).data == run.plot(name, int(pattern)).data
    assert visible(output).count("<tr data-pattern") == run.n_patterns


@pytest.mark.parametrize("miner", MINERS)
def test_text_stays_text(db, output, miner):
    mine_markup(db, miner)
    db.report(output)
    assert MARKUP in html.unescape(visible(output))
    assert "<b>$x" not in visible(output)
    embedded = json.dumps(figures(output))
    assert "&lt;/script&gt;&lt;b&gt;&#36;x&#36;&amp;lt;" in embedded
    assert "<b>" not in embedded


def test_lines_inside_the_bands_are_the_covered_rows(db):
    run = mine(db, "pattern_pairs", **CASES["pattern_pairs"](db, size=90))
    for pattern, coverage in run.patterns.select("pattern, coverage").fetchall():
        *lines, bands = run.plot("rows", pattern).data
        spans = list(zip(bands.x[::3], bands.x[1::3], bands.y[::3], strict=True))
        [right] = (trace for trace in lines if trace.name == "covered, right")
        assert right.x.count(None) == min(coverage, 50)
        for rank, axis in zip(right.x, right.y, strict=True):
            assert rank is None or any(low <= rank <= high and at == int(axis) for low, high, at in spans)


def test_a_series_is_drawn_with_its_levels(db):
    values = np.repeat([0.0, 10.0], 1500) + np.random.default_rng(0).normal(size=3000)
    run = db.mine_segments(pd.DataFrame({"value": values}), value="value")
    extremes, levels = run.plot().data
    assert levels.x == (0, 750, 1500, 1500, 2250, 3000)
    assert levels.y[::3] == pytest.approx([values[:1500].mean(), values[1500:].mean()])
    assert len(extremes.y) == 2000
    assert (min(extremes.y), max(extremes.y)) == pytest.approx((values.min(), values.max()))


@pytest.mark.parametrize(
    ("change", "note"),
    [
        ("DROP VIEW data", "does not exist any more"),
        ("DROP TABLE base", "cannot be read"),
        ("DELETE FROM base WHERE id = 1", "had 120 rows, and now has 119"),
        ("UPDATE base SET pulse = 0", "have changed"),
        ("ALTER TABLE base RENAME outcome TO result", "lost the column|cannot be read"),
    ],
)
def test_a_source_that_is_gone_or_changed(db, output, change, note):
    arguments = CASES["pattern_pairs"](db, table="base")
    db.sql("CREATE VIEW data AS FROM base")
    run = mine(db, "pattern_pairs", **{**arguments, "source": "data"})
    db.sql(change)
    db.report(output)
    assert re.search(note, visible(output))
    assert figures(output)[0].keys() == {"coverage", "pair", "levels", "columns"}
    with pytest.raises(SqlmineError, match=note):
        run.plot("rows")


def test_empty_runs(db, output):
    with pytest.raises(SqlmineError, match="no runs"):
        db.report(output)
    run = mine(db, "episodes", **CASES["episodes"](db, planted=False))
    db.report(output)
    assert "This run found nothing." in visible(output)
    assert run.notes[0] in html.unescape(visible(output))
    with pytest.raises(SqlmineError, match="no findings"):
        run.plot()


def test_long_runs_are_cut_and_say_so(db, output):
    run = mine(db, "factors", **CASES["factors"](db))
    with db.workspace() as work:
        output.write_text(page(work, [run.name], listed=2, pictured=1), encoding="utf-8")
    assert f"The first 2 of {run.n_patterns} findings." in visible(output)
    assert list(figures(output)[0]["items"]["byPattern"]) == ["1"]


def test_only_an_earlier_report_is_overwritten(tmp_path, output):
    file = tmp_path / "runs.duckdb"
    with sqlmine.connect(file) as db:
        mine(db, "pattern_pairs", **CASES["pattern_pairs"](db))
    output.write_text("mine")
    with sqlmine.connect(file, read_only=True) as db:
        for target, options, message in [
            (output, {}, "is not a report"),
            (output, {"runs": ["nothing"], "replace": True}, "no run 'nothing'"),
            (file, {"replace": True}, "is a DuckDB database"),
            (tmp_path, {"replace": True}, "is not a file"),
        ]:
            with pytest.raises(SqlmineError, match=message):
                db.report(target, **options)
        assert output.read_text() == "mine"
        db.report(output, replace=True)
        db.report(output)
    assert "rows" in figures(output)[0]
    assert sorted(tmp_path.iterdir()) == [output, file]


def test_plot_names_what_there_is(db):
    run = mine(db, "code_table", **CASES["code_table"](db))
    assert run.plot().layout.title.text == "Compression"
    assert run.plot(pattern=2).layout.title.text.endswith("finding 2")
    with pytest.raises(SqlmineError, match="Did you mean 'table'"):
        run.plot("tabel")
    with pytest.raises(SqlmineError, match="no finding 999"):
        run.plot(pattern=999)


def test_a_notebook_shows_the_page_or_a_plain_table(db, output, monkeypatch):
    run = mine_markup(db, "episodes")
    [framed] = re.findall(r'srcdoc="([^"]*)"', run._repr_html_())
    assert "What each episode saves" in html.unescape(framed)
    for module in ("plotly", "plotly.offline"):
        monkeypatch.setitem(sys.modules, module, None)
    plain = run._repr_html_()
    assert plain.count("<tr data-pattern") == run.n_patterns
    assert "script>" not in plain
    with pytest.raises(SqlmineError, match="extra 'plots'"):
        db.report(output)


# Visits each run, sorts its list backwards, clicks the top row, and notes what the reader sees.
READER = """<script>
const seen = { errors: [], runs: [] };
addEventListener("error", (event) => seen.errors.push(event.message));
addEventListener("unhandledrejection", (event) => seen.errors.push(String(event.reason)));
addEventListener("securitypolicyviolation", (event) => seen.errors.push(event.blockedURI));
const pause = () => new Promise((resolve) => setTimeout(resolve, 200));
(async () => {
  for (const link of document.querySelectorAll("nav a")) {
    link.click();
    await pause();
    const section = document.querySelector("section:not([hidden])");
    section.querySelector("th").click();
    section.querySelector("th").click();
    section.querySelector("tbody tr").click();
    await pause();
    seen.runs.push({
      name: section.querySelector("h1").textContent,
      chosen: section.querySelector("h2").textContent,
      blank: section.querySelectorAll(".plot:not(:has(.trace, .hm))").length,
      labels: [...section.querySelectorAll("svg text")].map((text) => text.textContent).join(),
    });
  }
  document.body.textContent = JSON.stringify(seen);
})();
</script>"""
QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking"


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")
def test_in_a_browser(db, output, tmp_path):
    runs = [mine_markup(db, miner) for miner in MINERS]
    db.report(output, runs=[run.name for run in runs])
    output.write_text(output.read_text(encoding="utf-8") + READER, encoding="utf-8")
    command = [
        "chromium",
        "--headless",
        *QUIET.split(),
        "--disable-component-update",
        "--disable-sync",
        f"--user-data-dir={tmp_path / 'user'}",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")
    command += ["--window-size=1400,900", "--virtual-time-budget=20000", "--dump-dom", output.as_uri()]
    shown = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, check=True).stdout
    seen = json.loads(html.unescape(re.search(r"<body>(.*)</body>", shown)[1]))
    assert seen["errors"] == []
    for run, section in zip(runs, seen["runs"], strict=True):
        assert (section["name"], section["chosen"], section["blank"]) == (
            run.name,
            f"Finding {run.n_patterns}",
            0,
        )
        assert MARKUP in section["labels"] or run.miner == "blocks"  # Its labels are the groups' numbers.
