{% from "core/values.sql" import as_text %}
WITH origins AS (
    SELECT sequence, min(place) - 1 AS origin FROM {{ placed }} GROUP BY sequence
)
SELECT
    pattern,
    opening.position,
    first_place - origin AS first_place,
    last_place - origin AS last_place,
    {{ as_text("opening.time") | sql }} AS starts_at,
    {{ as_text("closing.time") | sql }} AS ends_at,
    last_place - first_place + 1 - len(codes) AS gaps
FROM {{ windows }}
JOIN {{ ranked }} USING (episode)
JOIN {{ placed }} AS opening ON opening.place = first_place
JOIN {{ placed }} AS closing ON closing.place = last_place
JOIN origins ON origins.sequence = opening.sequence
