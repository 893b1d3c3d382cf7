{% from "core/values.sql" import as_text %}
SELECT
    context,
    {{ as_text("context") | sql }} AS member,
    (row_number() OVER (ORDER BY {% include "triclusters/context_order.sql" %}) - 1)::INTEGER AS place
FROM (SELECT DISTINCT context FROM {{ cells }} WHERE NOT held_out)
