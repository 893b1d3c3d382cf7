SELECT pattern, list(item ORDER BY density DESC, item)[:{{ most }}] AS items, list(density ORDER BY density DESC, item)[:{{ most }}] AS shares
FROM sqlmine.factor_items
WHERE run = {{ run }} AND list_contains({{ patterns }}, pattern)
GROUP BY pattern
