-- The figures, recomputed from the queries' bitmaps. Those are checked against the source for every miner.
{% set where = parameters.missing == "where" %}
WITH mined AS (
    SELECT training, bit_count(training) AS size FROM {{ training }} AS listed(training)
), recomputed AS (
    SELECT
        pattern,
        bit_and(bitmap) AS everywhere,
        bit_or(bitmap) AS anywhere,
        product(bit_count(bitmap & training) / mined.size) AS all_share,
        product(1 - bit_count(bitmap & training) / mined.size) AS none_share,
        bool_and(query.support = bit_count(bitmap & training)) AS queries_agree
    FROM sqlmine.supports JOIN sqlmine.redescription_queries AS query USING (run, pattern), mined
    WHERE run = {{ run }} AND part = 'query:' || view_name
    GROUP BY pattern
), compared AS (
    SELECT unnest([
        ('the support is the rows where all queries hold', bitmap = everywhere AND support = bit_count(everywhere & training)),
        ('each query has its stored support', queries_agree),
        ('the union has its stored size', union_size = bit_count(anywhere & training)),
        ('chance_jaccard', abs(chance_jaccard - all_share / (1 - none_share)) < 1e-9),
{% if where %}
        ('jaccard', abs(jaccard - support / union_size) < 1e-9),
        ('holdout_jaccard', abs(
            coalesce(holdout_jaccard, 0) - bit_count(everywhere & ~training) / greatest(bit_count(anywhere & ~training), 1)
        ) < 1e-9),
{% endif %}
        ('min_jaccard and max_p_value hold', jaccard >= {{ parameters.min_jaccard }} AND log10_p <= log10({{ parameters.max_p_value }}) + 1e-9)
    ]::STRUCT(name VARCHAR, holds BOOLEAN)[], recursive := true)
    FROM sqlmine.redescriptions JOIN sqlmine.supports USING (run, pattern) LEFT JOIN recomputed USING (pattern), mined
    WHERE run = {{ run }} AND part = 'support'
)
SELECT name, count(*) FILTER (holds IS NOT TRUE) FROM compared GROUP BY name ORDER BY name
