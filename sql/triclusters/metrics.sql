SELECT metric, value FROM {{ totals }}
UNION ALL
SELECT 'triclusters', count(*) FROM {{ boxes }}
