{% from "core/values.sql" import class_of, class_text %}
WITH labelled AS (
    SELECT bitstring_agg(sqlmine_position, 0, {{ population.bits - 1 }}) AS own_rows, min({{ class_text(parameters.target) | sql }}) AS sqlmine_class
    FROM {{ rows }}
    WHERE {{ class_of(parameters.target) | sql }} IS NOT NULL
    GROUP BY {{ class_of(parameters.target) | sql }}
), recounted AS (
    SELECT
        pattern, coverage, errors, spanned_errors,
        any_value(bit_count(prime.bitmap & ~spanned.bitmap & own_rows & {{ training }})) FILTER (sqlmine_class = class) AS lost,
        any_value(bit_count(spanned.bitmap & ~prime.bitmap)) AS gained,
        sum(bit_count(prime.bitmap & own_rows & {{ training }})) FILTER (sqlmine_class = class) AS own,
        sum(bit_count(prime.bitmap & own_rows & {{ training }})) - own AS others,
        sum(bit_count(spanned.bitmap & own_rows & {{ training }})) - own AS spanned_others
    FROM sqlmine.pattern_pairs
    JOIN (FROM sqlmine.supports WHERE part = 'support') AS prime USING (run, pattern)
    JOIN (FROM sqlmine.supports WHERE part = 'spanned') AS spanned USING (run, pattern)
    CROSS JOIN labelled
    WHERE run = {{ run }}
    GROUP BY pattern, coverage, errors, spanned_errors
)
SELECT 'coverage', count(*) FILTER (coverage IS DISTINCT FROM own) FROM recounted
UNION ALL
SELECT 'errors', count(*) FILTER ((errors, spanned_errors) IS DISTINCT FROM (others, spanned_others)) FROM recounted
UNION ALL
SELECT 'spanned lies within prime and has its coverage', count(*) FILTER (lost > 0 OR gained > 0) FROM recounted
