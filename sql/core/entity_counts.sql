SELECT
    count(*),
    count(*) FILTER (held_out),
    {% if key %}(SELECT count(*) FROM {{ source }} WHERE {{ key }} IS NULL){% else %}0{% endif %},
    min(entity) FILTER (row_count > 1),
    min(entity) FILTER (is_divided)
FROM {{ entities }}
