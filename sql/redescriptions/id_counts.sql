-- For each table: the ids that only others have, an id that it repeats, and whether it shares any.
WITH listed AS (
{% for part in parts %}
    {% if not loop.first %}UNION ALL {% endif %}
    SELECT {{ loop.index }} AS number, {{ part.key | name }}{% if as_text %}::VARCHAR{% endif %} AS key FROM {{ part.source.name }}
{% endfor %}
), counted AS (
    SELECT number, key, count(*) AS row_count, count(*) OVER (PARTITION BY key) AS holders
    FROM listed
    WHERE key IS NOT NULL
    GROUP BY number, key
)
SELECT
    {{ parts | map(attribute="view") | list }}[number],
    (SELECT count(DISTINCT key) FROM counted) - count(key),
    min(key) FILTER (row_count > 1)::VARCHAR,
    coalesce(max(holders) > 1, false)
FROM range(1, {{ parts | length + 1 }}) AS numbers(number) LEFT JOIN counted USING (number)
GROUP BY number
ORDER BY number
