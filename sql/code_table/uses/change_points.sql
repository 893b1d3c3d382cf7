{% from "core/values.sql" import as_text %}
SELECT
    step + 1 AS step, entity, {% if options.order_by %}{{ as_text("moment") | sql }}{% else %}entity{% endif %} AS starts_at,
    difference, z_score, risen.itemset AS rising, fallen.itemset AS falling
FROM {{ changes }}
JOIN {{ timeline }} USING (step)
JOIN {{ entities }} USING (position)
JOIN {{ words }} AS risen ON risen.word = 2 * change
JOIN {{ words }} AS fallen ON fallen.word = 2 * change + 1
ORDER BY step
