-- An event occurs at a step or does not.
SELECT DISTINCT position, item_index AS value FROM {{ basket_cells }} JOIN {{ items }} USING (value)
