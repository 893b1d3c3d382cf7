from types import SimpleNamespace

import pytest

import sqlmine


@pytest.fixture(scope="module")
def db():
    with sqlmine.connect() as database:
        yield database


@pytest.fixture
def load(db, tmp_path):
    """Save text or bytes as a file and load it. With no content, the file is there already."""

    def save_and_load(content=None, name="data.csv", **options):
        path = tmp_path / name
        if content is not None:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        [(_, _, _, notes)] = db.load("loaded", path, replace=True, **options).fetchall()
        table = db.sql("FROM loaded")
        rows = [tuple(row.values()) for row in table.to_arrow_table().to_pylist()]  # fetchall needs pytz.
        return SimpleNamespace(
            names=table.columns,
            types=[str(sql_type) for sql_type in table.types],
            rows=rows,
            last=[row[-1] for row in rows],
            notes=notes or "",
        )

    return save_and_load
