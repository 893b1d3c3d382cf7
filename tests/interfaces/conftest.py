import shutil

import pytest

import sqlmine
from sqlmine.demo import load_demo_tables

HOSTILE = """=1+1 <b>"it's"</b>"""


@pytest.fixture(scope="session")
def mined_file(tmp_path_factory):
    """A file with the demo's tables and three small runs."""
    path = tmp_path_factory.mktemp("mined") / "study.duckdb"
    with sqlmine.connect(path) as db:
        load_demo_tables(db)
        db.connection.execute(
            """CREATE TABLE patients AS SELECT
                id * 10 AS patient, "mean radius" AS radius, if(id % 9 = 0, NULL, "worst texture") AS texture,
                DATE '2020-01-01' + ("worst area" / 4)::INTEGER AS seen, "worst smoothness" > 0.14 AS rough,
                if("mean concavity" > 0.1, ?, 'plain') AS "select",
                if(diagnosis = 'benign', 'fine', ?) AS class
            FROM tumours""",
            [HOSTILE, HOSTILE],
        )
        db.mine_pattern_pairs("patients", id="patient", target="class", run="pairs")
        db.mine_code_table("patients", id="patient", run="table")
        db.sql("CREATE TABLE some_patients AS FROM patients WHERE patient % 30 > 0")
        db.mine_code_table("some_patients", id="patient", run="some")
    return path


@pytest.fixture
def study(mined_file, tmp_path):
    return shutil.copy(mined_file, tmp_path / "study.duckdb")


@pytest.fixture
def mined(study):
    with sqlmine.connect(study) as db:
        yield db
