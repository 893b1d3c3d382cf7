-- The entities in the stream's order. A basket is placed by its earliest row, and ties go by id.
SELECT row_number() OVER (ORDER BY moment, position) - 1 AS step, position, moment
FROM (
    SELECT sqlmine_position, min({{ order_by or "sqlmine_position" | name }}) FROM {{ rows }} GROUP BY 1
) AS placed(position, moment)
