FROM {{ alphabet }}
UNION ALL
SELECT ((SELECT count(*) FROM {{ alphabet }}) + row_number() OVER (ORDER BY item) - 1)::INTEGER, item, NULL, false
FROM (SELECT item FROM {{ basket_values }} EXCEPT SELECT item FROM {{ alphabet }})
