{% set options, item, is_list = parameters, parameters.event | name, false %}
{% set basket_cells, items = "basket_cells" | sql, "items" | sql %}
WITH sqlmine_ordered AS (
    {% include "episodes/ordered_rows.sql" %}
{% set rows = "sqlmine_ordered" | sql %}
), basket_cells AS (
    {% include "core/basket_cells.sql" %}
), items AS (
    {% include "core/basket_items.sql" %}
), placed AS (
    {% include "episodes/placed.sql" %}
), events AS (
    SELECT sequence, row_number() OVER (PARTITION BY sequence ORDER BY place) AS place, item AS event
    FROM placed JOIN items USING (item_index)
), words AS (
    SELECT pattern, list(event ORDER BY step) AS word FROM sqlmine.episode_events WHERE run = {{ run }} GROUP BY pattern
), stored AS (
    SELECT pattern, position, {{ ("position" if options.id else "0") | sql }} AS sequence, first_place, last_place, gaps
    FROM sqlmine.episode_occurrences JOIN sqlmine.entities USING (run, entity)
    WHERE run = {{ run }}
), covered AS (
    SELECT pattern, sequence, first_place, gaps, unnest(generate_series(first_place, last_place)) AS place FROM stored
), found AS (
    SELECT pattern, gaps, list(event ORDER BY place) AS held
    FROM covered LEFT JOIN events USING (sequence, place)
    GROUP BY pattern, sequence, first_place, gaps
)
SELECT 'occurrences do not overlap', count(*) - count(DISTINCT (sequence, place)) FROM covered
UNION ALL
-- The word's events are struck off its front as they are met.
SELECT 'occurrences hold their episodes', count(*) FILTER (
    len(held) <> len(word) + gaps
    OR len(list_reduce([[event] FOR event IN held], lambda wanted, met: if(wanted[1] = met[1], wanted[2:], wanted), word)) > 0
)
FROM found JOIN words USING (pattern)
UNION ALL
SELECT 'usage, support and gaps', count(*) FILTER ((usage, support, gaps) IS DISTINCT FROM recounted)
FROM (FROM sqlmine.episodes WHERE run = {{ run }})
FULL JOIN (SELECT pattern, (count(*), count(DISTINCT position), sum(gaps)::BIGINT) AS recounted FROM stored GROUP BY pattern) USING (pattern)
UNION ALL
SELECT 'bitmaps hold the occurrences', count(*) FILTER (bitmap IS DISTINCT FROM recounted)
FROM (FROM sqlmine.supports WHERE run = {{ run }})
LEFT JOIN (SELECT pattern, bitstring_agg(position, 0, {{ population.bits - 1 }}) AS recounted FROM stored GROUP BY pattern) USING (pattern)
