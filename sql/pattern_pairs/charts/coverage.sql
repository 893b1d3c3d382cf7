-- The classes take turns, so that a small one is shown too.
FROM (
    SELECT pattern, class AS predicted, description, coverage, spanned_errors, errors - spanned_errors AS shed
    FROM sqlmine.pattern_pairs
    WHERE run = {{ run }}
    ORDER BY row_number() OVER (PARTITION BY class ORDER BY coverage DESC, pattern), coverage DESC, pattern
    LIMIT {{ most }}
)
ORDER BY predicted, coverage DESC, pattern
