-- The code table of each entity's class, or -1.
SELECT coalesce(table_index, -1) AS table_index
FROM (
    SELECT sqlmine_position, min({{ parameters.target | name if parameters.target else none }})::VARCHAR FROM {{ rows }} GROUP BY 1
) AS own(position, class)
LEFT JOIN {{ tables }} AS tables ON tables.class IS NOT DISTINCT FROM own.class
ORDER BY position
