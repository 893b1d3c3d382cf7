"""The demo: four miners on the real data that ships with sqlmine."""

from sqlmine.core.statements import ROOT
from sqlmine.database import Database

TABLES = ("tumours", "motions")


def load_demo_tables(db: Database) -> None:
    """Store the tables `tumours` and `motions`."""
    for table in TABLES:
        db.load(table, ROOT / "data" / f"{table}.parquet")
