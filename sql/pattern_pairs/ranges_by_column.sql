SELECT attribute, list({index: range_index, predicate: predicate} ORDER BY range_index)
FROM sqlmine.pattern_pair_ranges
WHERE run = {{ run }}
GROUP BY attribute
ORDER BY min(range_index)
