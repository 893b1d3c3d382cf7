-- Each query as SQL and in words: its terms joined by OR, and each term's conditions by AND.
WITH terms AS (
    SELECT
        pattern, view_index, part,
        min((column_index, low, high)) AS place,
        count(*) AS length,
        string_agg(predicate, ' AND ' ORDER BY column_index, low, high) AS predicate,
        string_agg(description, ' and ' ORDER BY column_index, low, high) AS description,
        count(*) OVER (PARTITION BY pattern, view_index) > 1 AS has_or
    FROM {{ conditions }}
    GROUP BY pattern, view_index, part, term
), queries AS (
    SELECT
        pattern, view_index, part,
        sum(length) AS n_conditions,
        string_agg(
            if(has_or AND contains(predicate, ' AND '), '(' || predicate || ')', predicate), ' OR ' ORDER BY place, predicate
        ) AS predicate,
        string_agg(
            if(has_or AND length > 1, '(' || description || ')', description), ' or ' ORDER BY place, predicate
        ) AS description
    FROM terms
    GROUP BY pattern, view_index, part
)
SELECT pattern, view_index, {{ view_names }}[view_index + 1] AS view_name, part, n_conditions, predicate, description, support, bitmap
FROM queries JOIN {{ query_bitmaps }} USING (pattern, view_index)
