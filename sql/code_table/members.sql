-- One row for each item of each entry, with that item's support in the same table.
WITH listed AS (
    SELECT pattern, class_index, len(items) AS length, unnest(items) AS item_index, support + unnest(lacking) AS rest_support
    FROM {{ entries }}
), singletons AS (
    SELECT class_index, items[1] AS item_index, support AS item_support FROM {{ entries }} WHERE len(items) = 1
)
SELECT pattern, length, item_index, item, item_support, if(length > 1, rest_support, NULL) AS rest_support
FROM listed JOIN singletons USING (class_index, item_index) JOIN {{ items }} USING (item_index)
