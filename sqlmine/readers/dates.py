"""Finds the order of day, month and year in which every date of a column can be read."""

from typing import NamedTuple

import duckdb

from sqlmine.readers.column import Column, DateFormats
from sqlmine.readers.file import File, UnreadableError, shown

TIMES = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S.%f", " %I:%M %p", " %I:%M:%S %p")
PLAIN = ("%Y/%m/%d", "%Y.%m.%d", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y", "%d.%m.%Y")
ORDERS = ((*PLAIN, "%d/%m/%Y", "%d-%m-%Y"), (*PLAIN, "%m/%d/%Y", "%m-%d-%Y"))


class Trial(NamedTuple):
    """A column as read with one list of formats."""

    formats: DateFormats
    failures: int
    failed_row: int
    failed_value: str
    has_times: bool
    has_offsets: bool
    row_without_offset: int | None
    digest: int  # Equal for readings that give the same dates.


def check_date_format(file: File) -> None:
    try:
        if file.options.date_format:
            file.try_out("readers/date_format", date_format=file.options.date_format)
    except duckdb.Error as failure:
        raise UnreadableError(f"date_format is not valid ({str(failure).splitlines()[0]})") from None


def read_dates(file: File, columns: list[Column]) -> None:
    for column in columns:
        trials = [
            Trial(formats, *file.work.fetch("readers/dates", column=column, formats=formats)[0])
            for formats in map(DateFormats.of, candidates(file, column))
        ]
        best = choose(column, trials)
        column.date_formats, column.sql_type = best.formats, time_type(column, best)


def time_type(column: Column, trial: Trial) -> str:
    if not trial.has_offsets:
        return "TIMESTAMP" if trial.has_times else "DATE"
    if trial.row_without_offset and not column.asked:
        raise UnreadableError(
            f"the column {column.name!r} holds times with an offset, but row {trial.row_without_offset} "
            "has none",
            f"{column.setting('date')} to read such times in the connection's TimeZone",
        )
    return "TIMESTAMPTZ"


def candidates(file: File, column: Column) -> list[list[str]]:
    if file.options.date_format:
        given = file.options.date_format
        return [given + [date + time for date in given if ":" not in date for time in TIMES[1:]]]
    if column.declared and column.declared.date_format:
        return [[column.declared.date_format]]
    if "written_date" not in column.shapes:
        return [[]]
    # Each format that fails costs time, so those with as many marks as the first value are tried first.
    example = column.shapes["written_date"].first_value
    return [
        sorted(
            (date + time for date in order for time in TIMES),
            key=lambda form: sum(form.count(mark) != example.count(mark) for mark in "/-.: "),
        )
        for order in ORDERS
    ]


def choose(column: Column, trials: list[Trial]) -> Trial:
    best, *others = sorted(trials, key=lambda trial: trial.failures)
    if best.failures and (not column.asked or best.digest is None):
        raise UnreadableError(
            f"the column {column.name!r} holds dates, but {shown(best.failed_value)} in row "
            f"{best.failed_row} fits no format that the others fit, or has a short year",
            f"date_format, such as '%d/%m/%y', or {column.setting('date')} to read such values as missing, "
            "or 'categorical' to keep the text",
        )
    if any(other.failures == best.failures and other.digest != best.digest for other in others):
        example = column.shapes["written_date"]
        mark = "/" if "/" in example.first_value else "-"
        raise UnreadableError(
            f"in the column {column.name!r}, {example} may have the day or the month first",
            f"date_format := '%d{mark}%m{mark}%Y' or '%m{mark}%d{mark}%Y'",
        )
    return best
