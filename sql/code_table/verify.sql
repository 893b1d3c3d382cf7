{% from "core/values.sql" import as_text, class_text %}
{% set is_list = parameters.item is not none and population.source.columns[parameters.item].endswith("]") %}
WITH entries AS (
    FROM sqlmine.code_tables WHERE run = {{ run }}
), members AS (
    SELECT pattern, class, length, usage, item, item_support FROM entries JOIN sqlmine.code_table_items USING (run, pattern)
), items AS (
    SELECT class, item, sum(usage) AS uses, min(item_support) AS item_support,
        log2(sum(min(item_support)) OVER (PARTITION BY class) / min(item_support)) AS item_bits
    FROM members
    GROUP BY class, item
), lengths AS (
    SELECT (SELECT sum((usage + 1) * code_bits) FROM entries) + sum(item_bits) AS total_bits
    FROM members JOIN items ON items.item = members.item AND items.class IS NOT DISTINCT FROM members.class
    WHERE usage > 0
)
SELECT 'each item is covered once', count(*) FILTER (uses <> item_support) FROM items
{% if parameters.encoding == "two_part" %}
UNION ALL
SELECT 'total_bits', count(*) FILTER (abs(value - total_bits) > 1e-6 + 1e-9 * value)
FROM lengths, sqlmine.metrics WHERE run = {{ run }} AND metric = 'total_bits'
{% endif %}
{% if parameters.item is not none %}
{% set item = parameters.item | name %}
UNION ALL (
    WITH cells AS (
        SELECT position, held_out, {{ as_text("value") | sql }} AS item, class
        FROM (
            SELECT sqlmine_position, sqlmine_held_out, {% if is_list %}unnest({{ item }}){% else %}{{ item }}{% endif %},
                {% if parameters.target %}min({{ class_text(parameters.target) | sql }}) OVER (PARTITION BY sqlmine_position){% else %}NULL::VARCHAR{% endif %}

            FROM {{ rows }}
        ) AS listed(position, held_out, value, class)
    ), holders AS (
        SELECT item, bitstring_agg(position, 0, {{ population.bits - 1 }}) AS bitmap
        FROM cells
        WHERE item IN (SELECT item FROM members WHERE length > 1)
        GROUP BY item
    ), counted AS (
        SELECT class, item, count(DISTINCT position) AS n_holders FROM cells WHERE NOT held_out GROUP BY class, item
    )
    SELECT 'item supports', count(*) FILTER (item_support IS DISTINCT FROM n_holders)
    FROM items LEFT JOIN counted ON counted.item = items.item AND counted.class IS NOT DISTINCT FROM items.class
    UNION ALL
    SELECT 'pattern bitmaps', count(*) FILTER (bitmap IS DISTINCT FROM recomputed)
    FROM (FROM sqlmine.supports WHERE run = {{ run }} AND part = 'support')
    LEFT JOIN (SELECT pattern, bit_and(bitmap) AS recomputed FROM members JOIN holders USING (item) GROUP BY pattern) USING (pattern)
)
{% endif %}
