{% from "readers/cells.sql" import is_declared_missing, is_usually_missing %}
-- One of these cells that marks no missing value, if there is any.
SELECT cell FROM unnest({{ cells }}) AS cells(cell)
WHERE NOT {{ is_declared_missing("cell", markers) | sql }} AND NOT {{ is_usually_missing("cell") | sql }}
LIMIT 1
