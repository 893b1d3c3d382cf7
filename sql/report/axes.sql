-- The conditions to draw for each finding. A query's are named after its view, and a spanned pattern's are left out.
SELECT pattern, attribute, predicate, label, row_number() OVER (PARTITION BY pattern ORDER BY place) AS axis
FROM (
    SELECT
        pattern, attribute, predicate, min(rowid) AS place,
        if(part = 'support', '', part[7:] || ': ') || min(description) AS label
    FROM sqlmine.conditions
    WHERE run = {{ run }} AND list_contains({{ patterns }}, pattern) AND part <> 'spanned'
    GROUP BY pattern, part, attribute, predicate
)
QUALIFY axis <= {{ most }}
