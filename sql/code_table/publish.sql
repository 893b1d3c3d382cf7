{% set is_wide = options.item is none %}
{% set class_of %}{% if options.target %}{{ classes }}{% else %}(SELECT 0 AS class_index, NULL::VARCHAR AS class){% endif %}{% endset %}
INSERT INTO sqlmine.code_tables
WITH itemsets AS (
    SELECT pattern, string_agg(item, ', ' ORDER BY item_index) AS itemset, list_sum(list(log2(item_support) ORDER BY item_index)) AS log_supports
    FROM {{ members }}
    GROUP BY pattern
), coded AS (
    SELECT *,
        len(items) AS length,
        log2(sum(usage) OVER (PARTITION BY class_index) / nullif(usage, 0)) AS code_bits,
        len(items) * log2(sum(usage * len(items)) OVER (PARTITION BY class_index)) - log_supports AS spelling_bits
    FROM {{ entries }} JOIN itemsets USING (pattern)
)
SELECT
    {{ run }}, pattern, class, itemset, length, usage, support,
    if(length = 1, 1, pow(2, least(log2(support) + (length - 1) * log2(n_rows) - log_supports, 1023))),
    code_bits,
    if(length = 1, NULL, (usage - 1) * spelling_bits - (usage + 1) * code_bits),
    if({{ population.held_out > 0 }} AND length > 1, holdout_usage, NULL),
    if({{ population.held_out > 0 }} AND length > 1, holdout_support, NULL)
FROM coded JOIN {{ fits }} USING (class_index) JOIN {{ class_of | sql }} USING (class_index)
ORDER BY pattern;

INSERT INTO sqlmine.code_table_items
SELECT {{ run }}, pattern, item, item_index, item_support, rest_support FROM {{ members }} ORDER BY pattern, item_index;

INSERT INTO sqlmine.code_table_alphabet BY NAME
SELECT {{ run }} AS run, item_index, item{% if is_wide %}, attribute, predicate, lower_bound, upper_bound, category{% endif %}

FROM {{ items }}
ORDER BY item_index;

INSERT INTO sqlmine.code_table_classes
SELECT {{ run }}, class, n_rows, n_patterns, total_bits, standard_bits
FROM {{ fits }} JOIN {{ class_of | sql }} USING (class_index)
ORDER BY class_index;

INSERT INTO sqlmine.code_table_steps
SELECT {{ run }}, class, unnest(range(len(step_bits) + 1)), unnest([0] || step_patterns), unnest([standard_bits] || step_bits)
FROM {{ fits }} JOIN {{ class_of | sql }} USING (class_index);

INSERT INTO sqlmine.patterns
SELECT
    {{ run }}, 'code_table', pattern,
    format(
        '{}{}: together in {:,} of {:,} entities, {} times as often as by chance',
        coalesce('Where ' || {{ options.target }} || ' is ' || class || ', ', ''), itemset, support, n_rows,
        if(lift < 1000, printf('%.1f', lift), printf('%.1e', lift))
    ),
    n_holders
FROM sqlmine.code_tables
JOIN (SELECT pattern, n_rows FROM {{ entries }} JOIN {{ fits }} USING (class_index)) USING (pattern)
JOIN (SELECT pattern, n_holders FROM {{ sets }}) USING (pattern)
WHERE run = {{ run }}
ORDER BY pattern;

{% if is_wide %}
{% set conditions %}(SELECT pattern, 'support' AS part, items.* FROM {{ members }} JOIN {{ items }} AS items USING (item_index) WHERE length > 1){% endset %}
{% set conditions = conditions | sql %}
{% include "core/publish_conditions.sql" %}

INSERT INTO sqlmine.supports
SELECT {{ run }}, pattern, 'support', n_holders, predicate, holders::BIT
FROM {{ sets }}
JOIN (SELECT pattern, string_agg(predicate, ' AND ' ORDER BY item_index) AS predicate FROM {{ conditions }} GROUP BY pattern) USING (pattern);
{% else %}
INSERT INTO sqlmine.supports SELECT {{ run }}, pattern, 'support', n_holders, NULL, holders::BIT FROM {{ sets }};
{% endif %}

INSERT INTO sqlmine.supports SELECT {{ run }}, pattern, 'usage', n_users, NULL, users::BIT FROM {{ sets }};
