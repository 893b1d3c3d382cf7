{% from "core/values.sql" import class_of %}
SELECT position, held_out, min(value) AS value, min(value) <> max(value) AS is_divided
FROM (SELECT sqlmine_position, sqlmine_held_out, {{ class_of(target) | sql }} FROM {{ rows }}) AS listed(position, held_out, value)
GROUP BY position, held_out
