"""`to_sql`: a run as a stand-alone query for any database."""

import re
from collections.abc import Iterable
from typing import Any, ClassVar

import pyarrow as pa

from sqlmine.core.calls import call, gives_value
from sqlmine.core.options import RunOptions, option
from sqlmine.core.runs import RunRecord, open_run
from sqlmine.core.statements import Sql, plain_identifier
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError, import_extra, suggestion
from sqlmine.miners import MINERS

PART = r'"(?:[^"]|"")+"|[^."][^.]*'
SQLALCHEMY_NAMES = {"postgresql": "postgres", "mssql": "tsql", "mariadb": "mysql"}


class ToSqlOptions(RunOptions):
    positional: ClassVar[tuple[str, ...]] = ("run", "dialect")

    dialect: str = option("duckdb", "A dialect that sqlglot knows, such as 'postgres' or 'sqlite'.")
    source: str | None = option(
        None, "The table that the query reads, as name or schema.name. The run's own if absent."
    )
    tags: bool = option(False, "Tag rows with the findings that cover them, even if the run can classify.")


@gives_value
@call(query="VARCHAR")
def to_sql(work: Workspace, options: ToSqlOptions) -> pa.Table:
    """A SELECT that classifies rows as `predict` does, or tags them with a 0 or 1 for each finding."""
    run = open_run(work, options.run)
    table = Sql(run.source) if options.source is None else table_name(options.source)
    work.folder = run.miner
    standalone = None if options.tags else MINERS[run.miner].standalone
    query = (standalone or tagging)(work, run, table)
    return pa.table({"query": [translate(str(query), options.dialect.lower())]})


def table_name(text: str) -> Sql:
    """A dotted name as SQL. Each part may be in double quotes, and gets them if it needs them."""
    if not re.fullmatch(rf"({PART})(\.({PART}))*", text):
        raise SqlmineError(f"source must name a table, as name or schema.name, and not be {text!r}.")
    parts = re.findall(PART, text)
    return Sql(".".join(part if part.startswith('"') else plain_identifier(part) for part in parts))


def tagging(work: Workspace, run: RunRecord, table: Sql) -> Sql:
    predicates = [
        (pattern, text) for pattern, part, text in work.fetch("across/predicates") if part == "support"
    ]
    if not predicates:
        raise SqlmineError(
            f"The run {run.name!r} has no findings that are conditions on the columns of one row."
        )
    return work.text("across/tags", table=table, predicates=predicates)


def quote_with_backticks(identifiers: Iterable[Any]) -> None:
    """SQLite takes a name in double quotes for a string if there is no such column, and gives no error."""
    for identifier in identifiers:
        if identifier.quoted:
            identifier.set("this", "`" + identifier.name.replace("`", "``") + "`")
            identifier.set("quoted", False)


def translate(query: str, dialect: str) -> str:
    if dialect == "duckdb":
        return query
    sqlglot = import_extra("sqlglot", "dialects")
    known = [name.value for name in sqlglot.Dialects if name.value]
    dialect = SQLALCHEMY_NAMES.get(dialect, dialect)
    if dialect not in known:
        raise SqlmineError(f"There is no dialect {dialect!r}.{suggestion(dialect, known)}")
    tree = sqlglot.parse_one(query, read="duckdb")
    # Elsewhere this would be a plain cast, which fails on a word or, in SQLite, reads it as 0.
    if cast := tree.find(sqlglot.exp.TryCast):
        raise SqlmineError(
            f"The run reads {cast.this.name!r} from text. Make it a numeric column and mine again."
        )
    if dialect == "sqlite":
        quote_with_backticks(tree.find_all(sqlglot.exp.Identifier))
    try:
        return str(tree.sql(dialect, pretty=True, comments=False, unsupported_level=sqlglot.ErrorLevel.RAISE))
    except sqlglot.UnsupportedError as failure:
        raise SqlmineError(f"This run cannot be written for {dialect}: {failure}") from None
