-- Each value among the baskets, as an item. Whole numbers with gaps often arrive as doubles, so 7.0 may be the item 7.
WITH listed AS (
    SELECT value, value::VARCHAR AS text, if(typeof(value) IN ('DOUBLE', 'FLOAT'), regexp_replace(text, '\.0$', ''), text) AS whole
    FROM (SELECT DISTINCT value FROM {{ basket_cells }} WHERE value IS NOT NULL)
)
SELECT value, if(whole IN (SELECT item FROM {{ alphabet }}), whole, text) AS item FROM listed
