SELECT entity, NULL AS prediction, NULL AS probability, NULL AS level, pattern
FROM (
    SELECT sqlmine_position AS position, CASE
        WHEN false THEN 0 -- A run may have no findings.
{% for queries in redescriptions %}
        WHEN {% for query in queries %}({{ query }}){% if not loop.last %} AND {% endif %}{% endfor %} THEN {{ loop.index }}
{% endfor %}
    END AS pattern
    FROM {{ rows }}
) JOIN {{ entities }} USING (position)
ORDER BY position
