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
WITH spelled AS (
    SELECT pattern, string_agg(event, ' ' ORDER BY step) AS spaced, string_agg(event, ', ' ORDER BY step) AS listed,
        bool_or(contains(event, ' ')) AS has_spaces
    FROM sqlmine.episode_events
    WHERE run = {{ run }}
    GROUP BY pattern
), counted AS (
    SELECT pattern, count(*) AS usage, count(DISTINCT position) AS support, sum(gaps) AS gaps
    FROM {{ occurrences }}
    GROUP BY pattern
)
SELECT {{ run }}, pattern, if(has_spaces, listed, spaced), len(codes), usage, support, gaps, code_bits, saved_bits
FROM {{ ranked }} JOIN spelled USING (pattern) JOIN counted USING (pattern)
ORDER BY pattern;

-- A repeated paragraph is one long episode, so a description has only its opening.
{% set shown = 12 %}
INSERT INTO sqlmine.patterns
WITH openings AS (
    SELECT pattern, list(event ORDER BY step) AS events, if(bool_or(contains(event, ' ')), ', ', ' ') AS separator
    FROM sqlmine.episode_events
    WHERE run = {{ run }} AND step <= {{ shown }}
    GROUP BY pattern
)
SELECT
    run, 'episodes', pattern,
    list_reduce(events, lambda text, event: text || separator || event)
        || if(length > {{ shown }}, format(' and {:,} more', length - {{ shown }}), '')
        || format(': in this order {:,} times', usage)
        {% if options.id %}|| format(' in {:,} of {:,} sequences', support, {{ population.count }}){% endif %}

        || if(gaps = 0, ', with nothing between', printf(', with %.2g other events between on average', gaps / usage)),
    support
FROM sqlmine.episodes JOIN openings USING (pattern)
WHERE run = {{ run }}
ORDER BY pattern;

INSERT INTO sqlmine.supports
SELECT {{ run }}, pattern, 'support', count(DISTINCT position), NULL, bitstring_agg(position, 0, {{ population.bits - 1 }})
FROM {{ occurrences }}
WHERE pattern <= {{ most_bitmaps }}
GROUP BY pattern;

INSERT INTO sqlmine.metrics SELECT {{ run }}, metric, value FROM {{ figures }};
