INSERT INTO sqlmine.pattern_pairs
WITH marked AS (
    SELECT *, count(*) OVER (PARTITION BY pattern, predicate) = 1 AS is_unshared
    FROM {{ conditions }}
    WHERE pattern IS NOT NULL
), written AS (
    SELECT
        pattern,
        string_agg(predicate, ' AND ' ORDER BY column_index, low) FILTER (part = 'support') AS prime,
        string_agg(predicate, ' AND ' ORDER BY column_index, low) FILTER (part = 'spanned') AS spanned,
        string_agg(description, ' and ' ORDER BY column_index, low) FILTER (part = 'support') AS main,
        string_agg(description, ' and ' ORDER BY column_index, low) FILTER (part = 'spanned' AND is_unshared) AS clarifying
    FROM marked
    GROUP BY pattern
)
SELECT
    {{ run }}, pattern, class,
    concat('If ', main, ' [and ' || clarifying || ']', ', then ', {{ options.target }}, ' is ', class),
    points / 1000, coverage, errors, spanned_errors, holdout_coverage, holdout_errors, prime, spanned
FROM {{ pairs }} JOIN written USING (pattern)
ORDER BY pattern;

INSERT INTO sqlmine.patterns
SELECT run, 'pattern_pairs', pattern, description, prime_size
FROM sqlmine.pattern_pairs JOIN (SELECT pattern, prime_size FROM {{ pairs }}) USING (pattern)
WHERE run = {{ run }}
ORDER BY pattern;

INSERT INTO sqlmine.supports
SELECT
    run, pattern, unnest(['support', 'spanned']), unnest([prime_size, spanned_size]), unnest([prime, spanned]),
    unnest([prime_rows, spanned_rows])
FROM {{ pairs }} JOIN sqlmine.pattern_pairs USING (pattern)
WHERE run = {{ run }};

{% with conditions = ("(FROM " ~ conditions ~ " WHERE pattern IS NOT NULL)") | sql %}
{% include "core/publish_conditions.sql" %}
{% endwith %}

INSERT INTO sqlmine.pattern_pair_ranges
SELECT
    {{ run }}, row_number() OVER (ORDER BY column_index, part = 'other', low) - 1,
    attribute, part, predicate, description, lower_bound, upper_bound, category
FROM {{ conditions }}
WHERE pattern IS NULL;

INSERT INTO sqlmine.pattern_pair_classes
SELECT {{ run }}, class_index, class, size, weight FROM {{ weighted_classes }};

INSERT INTO sqlmine.pattern_pair_levels
SELECT
    {{ run }}, mode, level,
    [
        'spanned patterns of one class, and nothing else',
        'only prime patterns, of one class',
        'spanned patterns of one class, and only prime patterns of others',
        'spanned patterns of several classes, which vote',
        'only prime patterns, of several classes, which vote',
        'no pattern'
    ][level],
    tested, correct / nullif(tested, 0), scale
FROM {{ found_levels }};

INSERT INTO sqlmine.metrics
SELECT {{ run }}, 'cross_validated_accuracy', sum(correct) / nullif(sum(tested), 0) FROM {{ found_levels }} WHERE mode = 'pairs';

{% if population.held_out %}
INSERT INTO sqlmine.metrics
SELECT {{ run }}, 'holdout_accuracy', correct / nullif((SELECT count(class) FROM {{ labels }} WHERE held_out), 0)
FROM {{ found_holdout }};
{% endif %}
