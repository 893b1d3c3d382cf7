{% from "core/values.sql" import as_text %}
-- The items of the entities that are not held out. Their order breaks ties, and puts '9' before '10'.
SELECT
    (row_number() OVER (ORDER BY TRY_CAST(value::VARCHAR AS DOUBLE), value) - 1)::INTEGER AS item_index,
    {{ as_text("value") | sql }} AS item,
    value,
    count(*) AS n_cells
FROM {{ basket_cells }}
WHERE value IS NOT NULL AND NOT held_out
GROUP BY value
