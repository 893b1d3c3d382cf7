{% from "core/code_lengths.sql" import choice_bits, universal_bits %}
{% macro subset_bits(total, chosen) %}(log2({{ total | sql }} + 1) + {{ choice_bits(total, chosen) | sql }}){% endmacro %}
WITH data AS (
    SELECT entity, item, true AS is_one FROM ({% include "core/matrix_ones.sql" %}) JOIN {{ entities }} USING (position)
), spanned AS (
    SELECT pattern, entity, item
    FROM (FROM sqlmine.members WHERE run = {{ run }}) JOIN (FROM sqlmine.factor_items WHERE run = {{ run }}) USING (pattern)
), cells AS (
    SELECT entity, item, is_one IS NOT NULL AS is_one, is_covered IS NOT NULL AS is_covered
    FROM data FULL JOIN (SELECT DISTINCT entity, item, true AS is_covered FROM spanned) USING (entity, item)
), pools AS (
    SELECT count(DISTINCT item) * {{ population.count }} - count(*) FILTER (is_covered) AS free,
        count(*) FILTER (NOT is_covered) AS missed
    FROM cells
    {% if parameters.encoding == "per_item" %}GROUP BY item{% endif %}

), totals AS (
    SELECT count(DISTINCT item) AS all_items, count(*) FILTER (is_covered) AS covered,
        count(*) FILTER (NOT is_one) AS zeros
    FROM cells
), stored AS (
    FROM sqlmine.factors WHERE run = {{ run }}
), lengths AS (
    SELECT {{ subset_bits(population.count | string, "support") | sql }} + {{ subset_bits("all_items", "n_items") | sql }} AS bits
    FROM stored, totals
    UNION ALL
    SELECT {{ subset_bits("free", "missed") | sql }} FROM pools
    UNION ALL
    SELECT {{ subset_bits("covered", "zeros") | sql }} + {{ universal_bits(population.count | string) | sql }}
        + {{ universal_bits("all_items") | sql }} + {{ universal_bits("ranks") | sql }}
    FROM totals, (SELECT count(*) + 1 AS ranks FROM stored)
)
SELECT 'factors and corrections give back the data', count(*) FILTER (present IS DISTINCT FROM is_one)
FROM (FROM cells WHERE is_one <> is_covered) FULL JOIN (FROM sqlmine.factor_corrections WHERE run = {{ run }}) USING (entity, item)
UNION ALL
SELECT 'factors have the stored sizes and ones', count(*) FILTER ((support * n_items, ones) IS DISTINCT FROM (n_cells, n_ones))
FROM stored FULL JOIN (
    SELECT pattern, count(*) AS n_cells, count(is_one) AS n_ones FROM spanned LEFT JOIN data USING (entity, item) GROUP BY pattern
) USING (pattern)
UNION ALL
SELECT 'total_bits is the length of the description', count(*) FILTER (abs((SELECT sum(bits) FROM lengths) - value) > 1e-3 + 1e-6 * value)
FROM sqlmine.metrics WHERE run = {{ run }} AND metric = 'total_bits'
