-- How many of these predicates select other rows than their bitmaps hold.
WITH selected AS (
    SELECT [
{% for pattern, part, predicate in predicates %}
        {'pattern': {{ pattern }}, 'part': {{ part }},
            'found': bitstring_agg(CASE WHEN {{ predicate | sql }} THEN sqlmine_position END, 0, {{ population.bits - 1 }})},
{% endfor %}
    ] AS sets
    FROM {{ rows }}
)
SELECT count(*) FILTER (coalesce(found <> bitmap, bit_count(bitmap) > 0))
FROM (SELECT unnest(sets, max_depth := 2) FROM selected) JOIN sqlmine.supports USING (pattern, part)
WHERE run = {{ run }}
