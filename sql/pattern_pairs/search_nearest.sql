WITH ranges AS (
    SELECT range_index, kind, (sum((kind = 'missing')::INTEGER) OVER (ORDER BY range_index) - 1)::INTEGER AS column_index
    FROM sqlmine.pattern_pair_ranges
    WHERE run = {{ run }}
), pairs AS (
    SELECT class_index, pattern, round(1000 * pairs.weight)::INTEGER AS points
    FROM sqlmine.pattern_pairs AS pairs JOIN sqlmine.pattern_pair_classes USING (run, class)
    WHERE run = {{ run }}
)
SELECT {{ udf }}(
    (SELECT coalesce(flatten(list(ranges ORDER BY row_index)), []) FROM {{ row_ranges }}),
    list(column_index ORDER BY range_index),
    list(kind IN ('interval', 'category') ORDER BY range_index),
    list(kind = 'interval' ORDER BY range_index),
    {{ range_failures }},
    (SELECT list(class_index ORDER BY class_index, pattern) FROM pairs),
    (SELECT list(points ORDER BY class_index, pattern) FROM pairs),
    [{% for class in voters %}{{ options.towards in (none, class.name) }}, {% endfor %}]
)
FROM ranges
