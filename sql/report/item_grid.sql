-- One row an item, with its share in each finding. Findings take turns to bring in their items.
WITH cells AS (
    SELECT *, row_number() OVER (PARTITION BY pattern ORDER BY share DESC, item) AS turn FROM {{ cells }}
), items AS (
    SELECT item, min(rank) AS first_rank, count(*) OVER () AS total
    FROM cells
    GROUP BY item
    ORDER BY min(turn), count(*) DESC, first_rank, item
    LIMIT {{ most }}
)
SELECT item, total, list(pattern ORDER BY rank) AS patterns, list(share ORDER BY rank) AS shares
FROM items CROSS JOIN (SELECT DISTINCT rank, pattern FROM cells) LEFT JOIN cells USING (item, rank, pattern)
GROUP BY item, total, first_rank
ORDER BY first_rank, item
