INSERT INTO sqlmine.triclusters BY NAME SELECT {{ run }} AS run, * FROM {{ findings }} ORDER BY pattern;

INSERT INTO sqlmine.patterns
SELECT {{ run }}, 'triclusters', pattern, description, n_observations FROM {{ findings }} ORDER BY pattern;

INSERT INTO sqlmine.tricluster_members
SELECT {{ run }}, pattern, ['observation', 'variable', 'context'][axis + 1], member, place
FROM {{ sides }} JOIN (
    SELECT 0 AS axis, position AS place, entity AS member FROM {{ entities }}
    UNION ALL SELECT 1, place, member FROM {{ variables }}
    UNION ALL SELECT 2, place, member FROM {{ contexts }}
) USING (axis, place)
ORDER BY pattern, axis, place;

INSERT INTO sqlmine.tricluster_profiles
SELECT {{ run }}, pattern, variable, context, place, mean, sd, expected, unit FROM {{ model }} ORDER BY pattern, variable, place;

{% if options.target is not none %}
INSERT INTO sqlmine.tricluster_outcomes
SELECT {{ run }}, pattern, outcome, observations, share, overall_share FROM {{ outcomes }} ORDER BY pattern, class_index;
{% endif %}

-- The members, and the held-out observations that match.
INSERT INTO sqlmine.supports
SELECT {{ run }}, pattern, 'support', count(*) FILTER (is_member), NULL, bitstring_agg(place, 0, {{ population.bits - 1 }})
FROM (
    SELECT pattern, place, true AS is_member FROM {{ sides }} WHERE axis = 0
{% if population.held_out %}
    UNION ALL SELECT pattern, position, false FROM {{ scores }} WHERE matches
{% endif %}
)
GROUP BY pattern
ORDER BY pattern;
