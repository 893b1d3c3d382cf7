"""Which SQL types hold numbers."""

from sqlmine.core.columns import style_of


def is_number(sql_type: str) -> bool:
    return style_of(sql_type) in ("integer", "decimal", "cast")


def is_numeric(sql_type: str) -> bool:
    """Whether it can be measured: true and false count as 1 and 0."""
    return is_number(sql_type) or sql_type == "BOOLEAN"
