-- The first findings in the miner's order, with the figures to list.
SELECT
    pattern,
    if(length(patterns.description) > {{ letters }}, patterns.description[:{{ letters }}] || '…', patterns.description),
    {% for column in columns %}main.{{ column | name }}, {% endfor %}

FROM sqlmine.patterns JOIN sqlmine.{{ main | name }} AS main USING (run, pattern)
WHERE run = {{ run }}
ORDER BY {% if best %}main.{{ best | name }} DESC, {% endif %}pattern
LIMIT {{ most }}
