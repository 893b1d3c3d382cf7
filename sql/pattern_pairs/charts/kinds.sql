{% from "core/values.sql" import class_text %}
-- 0 for a row of the pair's class under the prime pattern, 1 for another under it, and 2 for the rest.
SELECT pattern, position, if(get_bit(bitmap, position) = 1, (label IS DISTINCT FROM class)::INTEGER, 2) AS kind
FROM (SELECT sqlmine_position, {{ class_text(parameters.target) | sql }} FROM {{ sample }}) AS labels(position, label), (
    SELECT pattern, class, bitmap
    FROM sqlmine.pattern_pairs JOIN sqlmine.supports USING (run, pattern)
    WHERE run = {{ run }} AND list_contains({{ patterns }}, pattern) AND part = 'support'
)
WHERE label IS NOT NULL
