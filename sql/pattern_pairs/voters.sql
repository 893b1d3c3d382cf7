SELECT
    class,
    size * weight / sum(size * weight) OVER (),
    (
        SELECT list({pattern: pattern, points: round(1000 * pairs.weight)::BIGINT, prime: prime, spanned: spanned} ORDER BY pairs.weight DESC, pattern)
        FROM sqlmine.pattern_pairs AS pairs
        WHERE pairs.run = {{ run }} AND pairs.class = classes.class
    )
FROM sqlmine.pattern_pair_classes AS classes
WHERE run = {{ run }}
ORDER BY class_index
