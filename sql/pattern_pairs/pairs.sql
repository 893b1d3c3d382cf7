-- Count each pair's rows on its bitmaps, and number first those that are weighty, broad and pure.
WITH class_rows AS MATERIALIZED (
    SELECT class_index, class, held_out, bitstring_agg(position, 0, {{ population.bits - 1 }}) AS bitmap
    FROM {{ labels }}
    GROUP BY class_index, class, held_out
), everyone AS (
    SELECT
        bit_or(bitmap) FILTER (NOT held_out) AS mined,
        bit_or(bitmap) FILTER (NOT held_out AND class IS NOT NULL) AS labelled,
        bit_or(bitmap) FILTER (held_out AND class IS NOT NULL) AS tested
    FROM class_rows
), own AS (
    SELECT class_index, class, bit_or(bitmap) FILTER (NOT held_out) AS own_rows, bit_or(bitmap) FILTER (held_out) AS own_tested
    FROM class_rows
    GROUP BY class_index, class
), counted AS (
    SELECT
        found, class_index, class, points, prime_rows, spanned_rows,
        bit_count(prime_rows & mined) AS prime_size,
        bit_count(spanned_rows & mined) AS spanned_size,
        bit_count(prime_rows & own_rows) AS coverage,
        bit_count(prime_rows & labelled) AS prime_labelled,
        bit_count(spanned_rows & labelled) AS spanned_labelled,
        bit_count(prime_rows & tested) AS prime_tested,
        coalesce(bit_count(prime_rows & own_tested), 0) AS own_tested
    FROM (SELECT found, class_index, points, prime::BIT AS prime_rows, spanned::BIT AS spanned_rows FROM {{ found_pairs }})
    JOIN own USING (class_index), everyone
)
SELECT
    row_number() OVER (ORDER BY points * (coverage / prime_labelled) * coverage DESC, class_index, found)::INTEGER AS pattern,
    found, class, points, prime_rows, spanned_rows, prime_size, spanned_size, coverage,
    prime_labelled - coverage AS errors,
    spanned_labelled - coverage AS spanned_errors,
    CASE WHEN prime_tested IS NOT NULL THEN own_tested END AS holdout_coverage,
    prime_tested - own_tested AS holdout_errors
FROM counted
