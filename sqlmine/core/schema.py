"""The schema `sqlmine`: its tables, views and macros, written into a database when they differ."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from sqlmine.core.calls import Call, Miner
from sqlmine.core.options import allowed
from sqlmine.core.statements import Sql, literal, render
from sqlmine.core.workspace import Workspace
from sqlmine.errors import SqlmineError

FORMAT_VERSION = 1
# In a schema file, the comment above a CREATE and those beside its columns become the stored comments.
DEFINITION = re.compile(
    r"(?P<comment>(?:^--.*\n)*)^CREATE (?:OR REPLACE )?(?P<kind>TABLE|VIEW|MACRO) (?:IF NOT EXISTS )?"
    r'sqlmine\."?(?P<name>\w+)"?(?P<body>(?s:.*?));$',
    re.MULTILINE,
)
COLUMN = {
    "TABLE": re.compile(r'^ {4}"?(\w+)"? (?:[^-\n]*)(?: -- (.*))?$', re.MULTILINE),
    "VIEW": re.compile(
        r'^ {4}(?:.*[ .])?"?(\w+)"?(?:,? -- (.*)|(?:(?<=\brun)|(?<=\bpattern)),)$', re.MULTILINE
    ),
}
KEY_COMMENTS = {"run": "The name of the run.", "pattern": "The finding's number within its run, from 1."}


@dataclass(frozen=True)
class Stored:
    """A table, view or macro."""

    kind: str
    name: str
    comment: str
    columns: dict[str, str]
    signature: str  # Of a macro.
    miner: str | None  # None for what all miners share.


def udf_name(call: Call) -> str:
    """Where sqlmine is absent, DuckDB prints this name in its error, so the name says what to do."""
    return f"{call.name} needs sqlmine: open this file with `sqlmine shell`, as here the function"


def parse(definitions: str, miner: str | None = None) -> Iterator[Stored]:
    for found in DEFINITION.finditer(definitions):
        kind, body = found["kind"], found["body"]
        listed = COLUMN[kind].findall(body) if kind in COLUMN else []
        columns = {name: text or KEY_COMMENTS[name] for name, text in listed if text or name in KEY_COMMENTS}
        comment = " ".join(line.removeprefix("--").strip() for line in found["comment"].splitlines())
        yield Stored(kind, found["name"], comment, columns, " ".join(body.partition(" AS")[0].split()), miner)


class Schema:
    def __init__(self, miners: Sequence[Miner], calls: Sequence[Call]) -> None:
        self._miners = [miner.name for miner in miners]
        self._calls = calls

    @cached_property
    def _files(self) -> dict[str | None, str]:
        shared = render("schema/tables") + "\n" + render("schema/views")
        return {None: shared, **{miner: render(f"{miner}/schema") for miner in self._miners}}

    @cached_property
    def objects(self) -> list[Stored]:
        """All that is stored, other than the calls."""
        return [item for miner, text in self._files.items() for item in parse(text, miner)]

    @property
    def run_tables(self) -> list[Stored]:
        return [item for item in self.objects if item.kind == "TABLE" and "run" in item.columns]

    def definitions(self, macro: str, *, tables: bool = True) -> Sql:
        """Every CREATE, with each call's macro from the template `macro`."""
        written = DEFINITION.sub(
            lambda found: found[0] * (tables or found["kind"] != "TABLE"), "\n".join(self._files.values())
        )
        macros = [render(macro, **macro_of(call)) for call in self._calls]
        return Sql("\n".join([written, *macros, render("schema/help", rows=list(self.help_rows()))]))

    @cached_property
    def _definitions(self) -> Sql:
        return self.definitions("schema/call")

    @cached_property
    def _digest(self) -> str:
        return hashlib.sha256(self._definitions.encode()).hexdigest()[:16]

    def help_rows(self) -> Iterator[tuple[str | None, ...]]:
        for call in self._calls:
            yield call.name, None, None, None, " ".join(call.help.split())
            for name, field in call.options.ordered_fields().items():
                default = "required" if field.is_required() else shown(field.default)
                yield call.name, name, default, allowed(field) or None, field.description
        for item in self.objects:
            if item.kind == "MACRO":
                yield item.name, None, None, None, f"{item.name}{item.signature}: {item.comment}"

    def ensure(self, work: Workspace, *, to_write: bool = False) -> bool:
        """Check the current database and bring it up to date if allowed. Return whether it has the schema."""
        read_only, installed = read_state(work, to_write)
        stamps = work.fetch("schema/format") if installed else []
        version, *digest = stamps[0] if stamps else [FORMAT_VERSION]
        if version > FORMAT_VERSION:
            raise SqlmineError(
                f"The database {work.names['database']!r} has sqlmine's format {version}, and this release "
                f"reads up to format {FORMAT_VERSION}. Upgrade sqlmine."
            )
        if digest != [self._digest] and not read_only:
            stored = {"definitions": self._definitions, "objects": list(parse(self._definitions))}
            work.execute("schema/install", version=FORMAT_VERSION, digest=self._digest, **stored)
        return installed or not read_only

    def require(self, work: Workspace, *, to_write: bool = False) -> None:
        """As `ensure`, for a call that cannot go on without the schema."""
        if not self.ensure(work, to_write=to_write):
            raise SqlmineError("This database has no runs, and it is open read-only.")


def read_state(work: Workspace, to_write: bool) -> tuple[bool, bool]:
    """Whether the current database is read-only, and has the schema. Refuses one that sqlmine cannot use."""
    [(database, read_only, namesake, setting, installed)] = work.fetch("schema/state")
    if namesake:
        raise SqlmineError(
            f"With a database called {namesake}, sqlmine's names are ambiguous. "
            "Rename the file, or attach it under another name."
        )
    if setting:
        raise SqlmineError(f"The setting {setting} changes what sqlmine's SQL means. Run RESET {setting}.")
    if to_write and read_only:
        raise SqlmineError(f"The database {database!r} is open read-only, so nothing can be stored in it.")
    if not installed and work.fetch("schema/occupants"):
        raise SqlmineError(
            f"The schema sqlmine in {database!r} is an export or your own. Mine in another file."
        )
    work.names["database"] = database
    return read_only, installed


def macro_of(call: Call) -> dict[str, object]:
    fields = call.options.ordered_fields()
    parameters = [(name, name in call.options.positional and fields[name].is_required()) for name in fields]
    return {"name": call.name, "udf": udf_name(call), "parameters": parameters}


def shown(default: object) -> str:
    return (
        repr(default) if isinstance(default, float) else re.sub(r"'([^']*)'::DOUBLE", r"\1", literal(default))
    )
