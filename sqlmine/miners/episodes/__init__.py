"""Episodes: events that tend to follow one another. The entities are the sequences."""

from sqlmine.core.baskets import is_list, read_baskets
from sqlmine.core.calls import Miner
from sqlmine.core.entities import limit_bitmaps, read_entities
from sqlmine.core.options import REQUIRED, MineOptions, option
from sqlmine.core.sources import Source, name_columns, open_source
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError

BYTES_AN_EVENT = 250
MOST_EVENTS = 1_000_000_000  # With the borders between sequences, their places fit in 32 bits.


class EpisodeOptions(MineOptions):
    event: str = option(REQUIRED, "The column of events, one a row.")
    order_by: str = option(REQUIRED, "The column that orders the events of a sequence.")
    id: str | None = option(None, "The column that names the sequences. Else all rows are one sequence.")
    max_gaps: int = option(30, "The most other events within one occurrence of an episode.", ge=0, le=1000)


def mine(work: Workspace, options: EpisodeOptions) -> None:
    """Find the serial episodes, with gaps, that together describe event sequences in the fewest bits."""
    from sqlmine.udfs.episodes.adapters import find_episodes

    source = open_source(work, options.source)
    name_columns(work, source, "event", "order_by", "id")
    entities = read_entities(work, source, options.id, unique=False)
    read_sequences(work, source, work.options["event"], work.options["order_by"])
    work.search("search", find_episodes)
    work.define("ranked")
    work.stage("occurrences")
    [(n_episodes,)] = work.fetch("episode_count")
    limit_bitmaps(work, entities, n_episodes)
    if not n_episodes and work.job.status == "complete":
        work.notes.append("No episode shortens the description: the events show no recurring order.")


def read_sequences(work: Workspace, source: Source, event: str, order_by: str) -> None:
    """Later stages can read `placed`: the events of all sequences, end to end."""
    if is_list(source, event):
        raise SqlmineError(f"The event column {event!r} holds lists. Unnest it to one event a row.")
    work.define("ordered_rows", into="rows")
    _, n_events = read_baskets(work, source, event)
    if n_events > MOST_EVENTS:
        raise SqlmineError(f"{source.label} has over {MOST_EVENTS:,} events. Mine a sample of the sequences.")
    work.require_memory(BYTES_AN_EVENT * n_events, "Mine a sample of the sequences")
    work.stage("placed")
    [(n_dropped, n_tied)] = work.fetch("row_counts")
    if n_dropped:
        work.notes.append(
            f"{n_dropped:,} rows were dropped: they have no value in {event!r} or {order_by!r}."
        )
    if n_tied:
        work.notes.append(
            f"{n_tied:,} events tie with the one before in {order_by!r}. Ties were put in the order of the "
            "events' names, so an episode may show events that are simultaneous."
        )


MINER = Miner(mine, main="episodes")
