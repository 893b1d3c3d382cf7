-- For each range, whether its values fail each pair's prime and spanned pattern, as the run's mode sees them.
WITH failing AS (
    SELECT DISTINCT range_index, pattern, part
    FROM sqlmine.pattern_pair_ranges AS ranges JOIN sqlmine.conditions AS conditions USING (run, attribute)
    WHERE run = {{ run }} AND NOT CASE
        WHEN kind = 'missing' THEN or_missing
        WHEN conditions.category IS NOT NULL THEN outside <> (ranges.category IS NOT DISTINCT FROM conditions.category)
        WHEN coalesce(conditions.lower_bound, conditions.upper_bound) IS NULL THEN outside
        ELSE (conditions.lower_bound IS NULL OR (ranges.lower_bound >= conditions.lower_bound) IS TRUE)
            AND (conditions.upper_bound IS NULL OR (ranges.upper_bound <= conditions.upper_bound) IS TRUE)
    END
), parts(place, part) AS (
    VALUES (0, {{ "spanned" if mode == "spanned" else "support" }}), (1, {{ "support" if mode == "prime" else "spanned" }})
)
SELECT list((failing.pattern IS NOT NULL)::INTEGER ORDER BY ranges.range_index, place, class_index, pairs.pattern)
FROM sqlmine.pattern_pair_ranges AS ranges
JOIN sqlmine.pattern_pairs AS pairs USING (run)
JOIN sqlmine.pattern_pair_classes USING (run, class)
CROSS JOIN parts
LEFT JOIN failing ON (failing.range_index, failing.pattern, failing.part) = (ranges.range_index, pairs.pattern, parts.part)
WHERE run = {{ run }}
