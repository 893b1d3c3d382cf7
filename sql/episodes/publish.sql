{% from "core/item_lists.sql" import and_more %}
{% macro spelled(steps=none) %}
SELECT pattern, if(bool_or(contains(event, ' ')), string_agg(event, ', ' ORDER BY step), string_agg(event, ' ' ORDER BY step)) AS words
FROM sqlmine.episode_events
WHERE run = {{ run }}{% if steps %} AND step <= {{ steps }}{% endif +%}
GROUP BY pattern
{% endmacro %}
INSERT INTO sqlmine.episode_events
SELECT {{ run }}, pattern, step, item
FROM (SELECT pattern, generate_subscripts(codes, 1) AS step, unnest(codes) AS item_index FROM {{ ranked }})
JOIN {{ items }} USING (item_index)
ORDER BY pattern, step;

INSERT INTO sqlmine.episode_occurrences
SELECT {{ run }}, pattern, entity, first_place, last_place, starts_at, ends_at, gaps
FROM {{ occurrences }} JOIN {{ entities }} USING (position)
ORDER BY pattern, position, first_place;

INSERT INTO sqlmine.episodes
WITH counted AS (
    SELECT pattern, count(*) AS usage, count(DISTINCT position) AS support, sum(gaps) AS gaps
    FROM {{ occurrences }}
    GROUP BY pattern
)
SELECT {{ run }}, pattern, words, len(codes), usage, support, gaps, code_bits, saved_bits
FROM {{ ranked }} JOIN ({{ spelled() | sql }}) USING (pattern) JOIN counted USING (pattern)
ORDER BY pattern;

-- A repeated paragraph is one long episode, so a description has only its opening.
{% set shown = 12 %}
INSERT INTO sqlmine.patterns
SELECT
    run, 'episodes', pattern,
    words || {{ and_more("length", shown) | sql }}
        || format(': in this order {:,} times', usage)
        {% if options.id %}|| format(' in {:,} of {:,} sequences', support, {{ population.count }}){% endif %}

        || if(gaps = 0, ', with nothing between', printf(', with %.2g other events between on average', gaps / usage)),
    support
FROM sqlmine.episodes JOIN ({{ spelled(shown) | sql }}) USING (pattern)
WHERE run = {{ run }}
ORDER BY pattern;

INSERT INTO sqlmine.supports
SELECT {{ run }}, pattern, 'support', count(DISTINCT position), NULL, bitstring_agg(position, 0, {{ population.bits - 1 }})
FROM {{ occurrences }}
WHERE pattern <= {{ most_bitmaps }}
GROUP BY pattern;

INSERT INTO sqlmine.metrics SELECT {{ run }}, metric, value FROM {{ figures }};
