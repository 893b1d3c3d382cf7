{% from "core/values.sql" import class_text %}
-- The code table of each entity's class, or -1.
SELECT coalesce(table_index, -1) AS table_index
FROM (
    SELECT sqlmine_position, min({{ (class_text(parameters.target) if parameters.target else "NULL::VARCHAR") | sql }}) FROM {{ rows }} GROUP BY 1
) AS own(position, class)
LEFT JOIN {{ tables }} AS tables ON tables.class IS NOT DISTINCT FROM own.class
ORDER BY position
