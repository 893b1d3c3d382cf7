SELECT
    (SELECT count(*) FROM {{ findings }}),
    (SELECT count(*) FROM {{ findings }} WHERE significant),
    candidates,
    searched_rows,
    (
        SELECT list(names ORDER BY names) FROM (
            SELECT string_agg(name, ', ' ORDER BY column_index) AS names
            FROM {{ families }} JOIN {{ columns }} USING (column_index)
            GROUP BY family
            HAVING count(*) > 1
        )
    )
FROM {{ effort }}
