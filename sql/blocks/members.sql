-- Each entity and each item with its group. A graph's nodes are both.
SELECT 'entity' AS axis, node, group_number, entity AS member, 0 AS n_cells
FROM {{ nodes }} JOIN {{ entities }} ON position = node
WHERE NOT is_item
UNION ALL
SELECT 'item', node, group_number, item, n_cells
FROM {{ nodes }} JOIN {{ items }} ON item_index = node
WHERE is_item = {{ options.graph is none }}
