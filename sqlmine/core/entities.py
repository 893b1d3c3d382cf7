"""Entities: who the rows are about, their bit positions, who is held out, and their classes."""

from dataclasses import dataclass

from sqlmine.core.sources import Source, quoted
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError

MOST_ENTITIES = 2**31 - 64
BITMAP_BYTES = 256_000_000  # For all the bitmaps of one run.


@dataclass(frozen=True)
class Entities:
    source: Source
    id_column: str | None
    count: int
    held_out: int

    @property
    def bits(self) -> int:
        """The length of a bitmap."""
        return (self.count + 63) // 64 * 64


def read_entities(
    work: Workspace,
    source: Source,
    id_column: str | None,
    *,
    unique: bool = True,
    fold: int = 0,
    skip_unnamed: bool = False,
) -> Entities:
    """Number the entities in id order and hold some out. With `unique`, each has exactly one row.

    Each `fold` holds out another part of the entities, for cross-validation.

    Later stages can read:
    - `entities`: position, entity (the id as text), held_out;
    - `rows`: the source, with sqlmine_position and sqlmine_held_out;
    - `training`: the bitmap of the entities that are not held out.
    """
    key = quoted(source, id_column, "id")
    group = quoted(source, work.options.get("holdout_by"), "holdout_by")
    share = work.options.get("holdout") or 0.0
    fix_rows(work, source)
    work.stage("core/entities", key=key, group=group, share=share, fold=fold)
    [(count, held_out, unnamed, repeated, divided)] = work.fetch("core/entity_counts", key=key)
    if count == 0 and work.run is not None:
        raise SqlmineError(
            f"{source.label} has no rows{f' with a value in {id_column!r}' if unnamed else ''}."
        )
    if count > MOST_ENTITIES:
        raise SqlmineError(f"{source.label} has over {MOST_ENTITIES:,} entities. Mine a sample of them.")
    if unique and repeated is not None:
        raise SqlmineError(f"The id {repeated!r} is in several rows of {source.label}; each needs its own.")
    if divided is not None:
        raise SqlmineError(f"The entity {divided!r} has several values in the holdout_by column {group}.")
    if share and not 0 < held_out < count:
        units = "groups in holdout_by" if group else "entities"
        raise SqlmineError(f"There are too few {units} to hold out {share:g} of them and mine the rest.")
    if unnamed and work.run is None and not skip_unnamed:
        raise SqlmineError(
            f"{unnamed:,} rows of {source.label} have no value in the id column {id_column!r}."
        )
    if unnamed:
        work.notes.append(f"{unnamed:,} rows were dropped: they have no value in {id_column!r}.")
    entities = work.names["population"] = Entities(source, source.find(id_column), count, held_out)
    work.define("core/rows", key=key, share=share)
    work.define("core/training")
    return entities


def fix_rows(work: Workspace, source: Source) -> None:
    """Later stages can read `source`. A view is read once, as it may be slow or draw a sample."""
    if taken := source.find("sqlmine_position") or source.find("sqlmine_held_out"):
        raise SqlmineError(f"{source.label} has a column {taken!r}, a name that sqlmine needs. Rename it.")
    known = work.names.get("population")
    if not source.is_view:
        work.names["source"] = source.name
    elif known is None or known.source != source:
        work.stage("core/all_rows", into="source", table=source.name)


def read_classes(work: Workspace, source: Source, target: str) -> list[str]:
    """The classes of the entities that are not held out, in order.

    Later stages can read:
    - `classes`: class_index (from 0), class (as text), size (entities not held out);
    - `labels`: position, held_out, class, class_index (-1 for none or an unseen one); a row an entity.
    """
    work.stage("core/entity_classes", target=source.column(target, "target"))
    work.stage("core/classes")
    work.define("core/labels")
    [(classes, divided, unlabelled)] = work.fetch("core/class_counts")
    if divided is not None:
        raise SqlmineError(f"The entity {divided!r} has several values in the target column {target!r}.")
    if not classes:
        raise SqlmineError(f"The target column {target!r} is empty.")
    if unlabelled:
        work.notes.append(f"{unlabelled:,} entities have no value in the target column {target!r}.")
    return list(classes)


def limit_bitmaps(work: Workspace, entities: Entities, n_patterns: int) -> None:
    """For a miner that must keep every finding. Later stages can read `most_bitmaps`: how many get one."""
    most = work.names["most_bitmaps"] = 8 * BITMAP_BYTES // entities.bits
    if n_patterns > most:
        work.notes.append(f"To save space, only the first {most:,} findings have bitmaps in supports.")
