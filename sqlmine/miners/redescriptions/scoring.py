"""Measuring queries on rows: a redescription that a user wrote, or a run's on another table."""

from contextlib import suppress

import duckdb
import pyarrow as pa

from sqlmine.core.calls import PREDICTION_COLUMNS, call
from sqlmine.core.entities import Entities, read_entities
from sqlmine.core.fingerprints import require_mined_rows
from sqlmine.core.new_rows import new_source, read_new_rows
from sqlmine.core.options import NewRowsOptions
from sqlmine.core.runs import RunRecord, open_run
from sqlmine.core.sources import column_types
from sqlmine.core.statements import Sql
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError
from sqlmine.miners.redescriptions.options import ScoreOptions, ValidationOptions
from sqlmine.miners.redescriptions.views import open_views
from sqlmine.udfs.redescriptions import FIGURES, SIGNIFICANCE_LEVEL


@call(**FIGURES, query_supports="BIGINT[]", holdout_jaccard="DOUBLE", holdout_support="BIGINT")
def score_redescription(work: Workspace, options: ScoreOptions) -> pa.Table:
    """Measure a redescription that you wrote or edited, on a table or on the rows of a run."""
    if options.run is None and options.source is None:
        raise SqlmineError("Give the rows to score on: a source, or a run.")
    source, id_column, missing = options.source, options.id, options.missing
    if options.run is not None:
        run = open_run(work, options.run, "redescriptions")
        if source is None and run.id_column is None and run.parameters["holdout"]:
            require_mined_rows(work, run)  # Row numbers say who was held out.
        source = new_source(work, run, source)
        id_column, missing = id_column or run.id_column, missing or run.parameters["missing"]
    tables = open_views(work, source, id_column)
    entities = read_entities(work, tables.source, options.id or tables.source.find(tables.id_column))
    queries = [checked_query(work, query) for query in options.queries]
    measure(work, entities, [queries], missing or "where", options.run if options.source is None else None)
    return work.arrow("score")


@call(pattern="INTEGER", description="VARCHAR", mined_jaccard="DOUBLE", **FIGURES, confirmed="BOOLEAN")
def validate_redescriptions(work: Workspace, options: ValidationOptions) -> pa.Table:
    """Measure a run's redescriptions on other rows. One is confirmed if all its views agree beyond chance."""
    run = open_run(work, options.run, "redescriptions")
    entities = read_new_views(work, run, options)
    measure(work, entities, stored_queries(work), run.parameters["missing"])
    return work.arrow("validation", level=SIGNIFICANCE_LEVEL)


@call(**PREDICTION_COLUMNS)
def predict(work: Workspace, options: NewRowsOptions) -> pa.Table:
    """For each row, the first redescription whose queries all hold. There is no class to predict."""
    read_new_views(work, open_run(work, options.run, "redescriptions"), options)
    return work.arrow("predict", redescriptions=stored_queries(work))


def read_new_views(work: Workspace, run: RunRecord, options: NewRowsOptions) -> Entities:
    """As `read_new_rows`, from one table or from several to join."""
    shared = run.parameters["holdout_by"], run.parameters["exclude"]
    tables = open_views(work, new_source(work, run, options.source), options.id or run.id_column, *shared)
    return read_new_rows(work, run, options.model_copy(update={"source": tables.source}))


def stored_queries(work: Workspace) -> list[list[Sql]]:
    return [list(map(Sql, queries)) for (queries,) in work.fetch("stored_queries")]


def checked_query(work: Workspace, query: str) -> Sql:
    """A user's text as SQL, once it is known to be one true-or-false expression over the rows."""
    try:
        duckdb.SQLExpression(query)
        [sql_type] = column_types(work, "query_type", query=Sql(query)).values()
    except duckdb.Error as failure:
        problem = " ".join(str(failure).partition("\n\n")[0].split())
        raise SqlmineError(f"The query {query!r} is not a condition on the source: {problem}") from None
    if sql_type != "BOOLEAN":
        raise SqlmineError(f"The query {query!r} gives a {sql_type}, and not true or false.")
    with suppress(duckdb.BinderException):  # A query with a subquery cannot be tried out.
        if (entity := work.arrow("failing_entity", query=Sql(query))[0][0].as_py()) is not None:
            raise SqlmineError(f"The query {query!r} fails on the row {entity!r}. Check its types and casts.")
    return Sql(query)


def measure(
    work: Workspace, entities: Entities, queries: list[list[Sql]], missing: str, holdout_of: str | None = None
) -> None:
    """Fill `measured` and `query_supports` for lists of queries, with the named run's holdout."""
    from sqlmine.udfs.redescriptions.adapters import measure_queries

    if entities.count == 0:
        raise SqlmineError(f"{entities.source.label} has no rows.")
    work.options["missing"] = missing
    work.search("measure", measure_queries, redescriptions=queries, holdout_of=holdout_of)
