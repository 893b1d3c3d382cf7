"""The manual's examples run, its links lead somewhere, and its generated pages are current."""

import re
import shutil
from pathlib import Path

import pytest

import sqlmine
from docs.make_reference import PAGES
from sqlmine.demo import load_demo_tables

ROOT = Path(__file__).parent.parent
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^```(python|sql)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def examples(page):
    return EXAMPLE.findall(page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", [page for page in MANUAL if examples(page)], ids=lambda page: page.name)
def test_examples_run(db, page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    load_demo_tables(db)
    shutil.copytree(ROOT / "data", tmp_path / "data")
    names = {"db": db, "sqlmine": sqlmine}
    for language, code in examples(page):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
            continue
        for statement in db.connection.extract_statements(code):
            rows = db.sql(statement.query)
            assert rows is None or rows.fetchall(), f"shows nothing: {statement.query}"


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES)
def test_generated_pages_are_current(page):
    assert (ROOT / "docs" / page).read_text(encoding="utf-8") == PAGES[page](), (
        "python -m docs.make_reference"
    )
