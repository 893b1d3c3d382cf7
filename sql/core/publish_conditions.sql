{# For a miner's publish.sql to include. `conditions` comes from describe_conditions, and has pattern and part. #}
INSERT INTO sqlmine.conditions
SELECT {{ run }}, pattern, part, attribute, predicate, description, lower_bound, upper_bound, category, outside, or_missing
FROM {{ conditions }}
ORDER BY pattern, part, attribute, predicate;
