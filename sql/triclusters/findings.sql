{% from "core/item_lists.sql" import and_more %}
-- The rows of sqlmine.triclusters. Coherence and outcome are each tested at half of max_p_value.
WITH shapes AS (
    SELECT
        pattern,
        count(*) FILTER (axis = 0) AS n_observations,
        count(*) FILTER (axis = 1) AS n_variables,
        count(*) FILTER (axis = 2) AS n_contexts,
        min(place) FILTER (axis = 2) AS first_place,
        max(place) FILTER (axis = 2) AS last_place
    FROM {{ sides }}
    GROUP BY pattern
), levels AS (
    SELECT pattern, list(format('{} (near {:.4g})', variable, level) ORDER BY variable)[:4] AS named
    FROM (SELECT pattern, variable, fsum(mean ORDER BY place) / count(mean) AS level FROM {{ model }} GROUP BY ALL)
    GROUP BY pattern
), tested AS (
{% if population.held_out %}
    -- The held-out observations give a second test, so each is held to half the level.
    SELECT
        boxes.* REPLACE (
            CASE WHEN class_index >= 0 THEN
                least(0, log10(2) + least(outcome_log10_p, tails.log10_p + log10(count(*) OVER ())))
            END AS outcome_log10_p
        ),
        hits * total / nullif(drawn * marked, 0) AS holdout_lift
    FROM {{ boxes }} AS boxes JOIN {{ holdout }} USING (pattern) JOIN {{ holdout_tails }} AS tails USING (pattern)
{% else %}
    SELECT *, NULL::DOUBLE AS holdout_lift FROM {{ boxes }}
{% endif %}
), judged AS (
    SELECT *, outcome_log10_p <= log10({{ options.max_p_value }} / 2) AS outcome_supported
    FROM tested JOIN shapes USING (pattern) LEFT JOIN {{ outcomes }} USING (pattern, class_index)
)
SELECT
    pattern,
    concat(
        format('{:,} observations follow one pattern in {}', n_observations, array_to_string(named, ', ')),
        {{ and_more("n_variables", "len(named)" | sql) | sql }},
        CASE WHEN n_contexts > last_place - first_place THEN ' throughout ' ELSE format(' at {:,} of the ', n_contexts) END,
        format('contexts {} to {}.', first.member, last.member),
        CASE WHEN outcome_supported THEN
            format(' {:.0f}% of them are {}, against {:.0f}% of all.', 100 * share, outcome, 100 * overall_share)
        END
    ) AS description,
    n_observations, n_variables, n_contexts,
    coalesce(outcome_supported, false) OR coherence_log10_p <= log10({{ options.max_p_value }} / 2) AS significant,
    outcome, outcome_supported, share AS confidence, lift, standard_lift, holdout_lift,
    msr, quality, objective, dpc, ssc, log10_p, coherence_log10_p, outcome_log10_p, pearson, spearman, match_limit
FROM judged
JOIN levels USING (pattern)
JOIN {{ contexts }} AS first ON first.place = first_place
JOIN {{ contexts }} AS last ON last.place = last_place
