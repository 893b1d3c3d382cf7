INSERT INTO sqlmine.segments BY NAME
SELECT
    {{ run }} AS run,
    {{ options.order_by or "row" }} || ' ' || starts_at || ' to ' || ends_at || ': ' || words AS description,
    * EXCLUDE (last_step, words)
FROM {{ bounds }} JOIN {{ summaries }} USING (pattern)
ORDER BY pattern;

{% if options.event %}
INSERT INTO sqlmine.segment_groups
SELECT {{ run }}, pattern, event_group, n_events, coalesce(total, 0), coalesce(total, 0) / n_events / n_steps
FROM {{ groups }}
JOIN {{ bounds }} USING (pattern)
LEFT JOIN (SELECT pattern, event_group, sum(occurrences) AS total FROM {{ grouped_events }} GROUP BY ALL) USING (pattern, event_group)
ORDER BY pattern, event_group;

INSERT INTO sqlmine.segment_events
SELECT {{ run }}, pattern, event_group, event, occurrences, occurrences / n_steps
FROM {{ grouped_events }} JOIN {{ bounds }} USING (pattern)
ORDER BY pattern, occurrences DESC, item_index;
{% endif %}

INSERT INTO sqlmine.patterns
SELECT run, 'segments', pattern, description, support FROM sqlmine.segments WHERE run = {{ run }} ORDER BY pattern;

INSERT INTO sqlmine.supports
SELECT {{ run }}, pattern, 'support', support, predicate, coalesce(bitmap, bitstring('0', {{ population.bits }}))
FROM {{ bounds }}
LEFT JOIN (
    SELECT pattern, bitstring_agg(position, 0, {{ population.bits - 1 }}) AS bitmap
    FROM {{ placed }}
    WHERE pattern <= {{ most_bitmaps }}
    GROUP BY pattern
) USING (pattern)
WHERE pattern <= {{ most_bitmaps }};

INSERT INTO sqlmine.metrics SELECT {{ run }}, metric, value FROM {{ figures }};
