SELECT
    sum(total_bits) AS total_bits,
    sum(standard_bits) AS standard_bits,
    coalesce(sum(total_bits) / nullif(sum(standard_bits), 0), 1) AS compression_ratio,
    sum(n_candidates)::BIGINT AS candidates,
    max(n_patterns) AS most_patterns,
    max(n_candidates) AS most_candidates
FROM {{ fits }}
