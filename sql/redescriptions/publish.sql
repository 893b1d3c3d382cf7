INSERT INTO sqlmine.redescriptions BY NAME
SELECT {{ run }} AS run, * EXCLUDE (bitmap)
FROM {{ findings }} JOIN (
    SELECT
        pattern,
        string_agg(view_name || ': ' || description, ' <=> ' ORDER BY view_index) AS description,
        sum(n_conditions) AS n_conditions
    FROM {{ queries }}
    GROUP BY pattern
) USING (pattern)
ORDER BY pattern;

INSERT INTO sqlmine.redescription_queries
SELECT {{ run }}, pattern, view_name, view_index + 1, predicate, description, support
FROM {{ queries }}
ORDER BY pattern, view_index;

INSERT INTO sqlmine.patterns
SELECT run, 'redescriptions', pattern, description, support FROM sqlmine.redescriptions WHERE run = {{ run }};

INSERT INTO sqlmine.supports
SELECT {{ run }}, pattern, 'support', support, predicate, bitmap::BIT
FROM {{ findings }} JOIN (
    SELECT pattern, string_agg('(' || predicate || ')', ' AND ' ORDER BY view_index) AS predicate
    FROM {{ queries }}
    GROUP BY pattern
) USING (pattern)
UNION ALL
SELECT {{ run }}, pattern, part, support, predicate, bitmap::BIT FROM {{ queries }};

{% include "core/publish_conditions.sql" +%}

INSERT INTO sqlmine.redescription_overlaps
SELECT {{ run }}, pattern, other, column_jaccard, row_jaccard FROM {{ pair_overlaps }};

INSERT INTO sqlmine.redescription_sets
WITH shared AS (
    SELECT
        one.set_number, unnest([pair.pattern, pair.other]) AS pattern, column_jaccard, row_jaccard
    FROM {{ pair_overlaps }} AS pair
    JOIN {{ set_members }} AS one ON one.pattern = pair.pattern
    JOIN {{ set_members }} AS another ON another.pattern = pair.other AND another.set_number = one.set_number
), members AS (
    SELECT *, greatest(count(*) OVER (PARTITION BY set_number) - 1, 1) AS others FROM {{ set_members }}
)
-- Decimals add up exactly, so the order of the rows cannot change the last digit.
SELECT
    {{ run }}, set_number, rank, pattern,
    coalesce(sum(column_jaccard::DECIMAL(18, 15)), 0) / others,
    coalesce(sum(row_jaccard::DECIMAL(18, 15)), 0) / others
FROM members LEFT JOIN shared USING (set_number, pattern)
GROUP BY set_number, rank, pattern, others
ORDER BY set_number, rank;

{% set measures = ["jaccard", "p", "column_overlap", "row_overlap", "complexity"] %}
INSERT INTO sqlmine.redescription_scores
WITH weighted AS (
    SELECT set_number, unnest({{ measures }}) AS measure, unnest({{ weights }}[set_number]) AS weight
    FROM range(1, {{ weights | length + 1 }}) AS sets(set_number)
), measured AS (
    SELECT
        set_number, rank, unnest({{ measures }}) AS measure,
        unnest([1 - jaccard, p_score, column_overlap, row_overlap, complexity]) AS score
    FROM sqlmine.redescription_sets JOIN {{ findings }} USING (pattern)
    WHERE run = {{ run }}
), scored AS (
    SELECT
        set_number, measure, weight,
        avg(score ORDER BY rank) AS score,
        1 - coalesce(sum(1 - score ORDER BY rank), 0) / {{ options.max_patterns }} AS padded_score
    FROM weighted LEFT JOIN measured USING (set_number, measure)
    GROUP BY set_number, measure, weight
)
SELECT {{ run }}, set_number, measure, weight, score, padded_score FROM scored
UNION ALL
SELECT {{ run }}, set_number, 'total', 1, sum(weight * score ORDER BY measure), sum(weight * padded_score ORDER BY measure)
FROM scored
GROUP BY set_number
ORDER BY set_number, measure;

INSERT INTO sqlmine.metrics
SELECT run, measure || '_score', score FROM sqlmine.redescription_scores WHERE run = {{ run }} AND set_number = 1
UNION ALL
SELECT run, 'padded_score', padded_score FROM sqlmine.redescription_scores
WHERE run = {{ run }} AND set_number = 1 AND measure = 'total'
UNION ALL
SELECT
    {{ run }}, unnest(['mean_jaccard', 'mean_holdout_jaccard']),
    unnest([avg(jaccard ORDER BY pattern), avg(holdout_jaccard ORDER BY pattern)])
FROM {{ findings }} JOIN {{ set_members }} USING (pattern)
WHERE set_number = 1;
