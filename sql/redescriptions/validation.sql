-- The rows are new, so the only search to allow for is the number of redescriptions tested.
SELECT
    measured.*, description, mined.jaccard AS mined_jaccard,
    measured.log10_weakest_p + log10(count(*) OVER ()) <= log10({{ level }}) AS confirmed
FROM {{ measured }} AS measured JOIN sqlmine.redescriptions AS mined USING (pattern)
WHERE run = {{ run }}
ORDER BY pattern
