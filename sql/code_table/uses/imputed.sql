-- Each gap gets its item's median. Where false is no item, a gap with none is false.
SELECT
    position, gaps.column_index, attribute, share,
    coalesce(item, attribute || ' is false') AS item,
    if(item IS NULL, if(sql_type = 'BOOLEAN', 'false', '0'), texts[len(texts) // 2 + 1]) AS value
FROM (
    SELECT *,
        {{ attributes | map(attribute="name") | list }}[column_index + 1] AS attribute,
        {{ attributes | map(attribute="sql_type") | list }}[column_index + 1] AS sql_type
    FROM {{ completions }}
) AS gaps
LEFT JOIN (SELECT item_index, item, texts FROM {{ alphabet }} LEFT JOIN {{ item_values }} USING (item_index)) USING (item_index)
