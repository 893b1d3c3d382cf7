SELECT attribute, list(DISTINCT predicate ORDER BY predicate) FROM {{ axes }} GROUP BY attribute ORDER BY attribute
