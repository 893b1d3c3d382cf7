-- Hands a matrix to a UDF: the numbers of rows and of items, and the row and the item of each one.
SELECT {{ udf }}([{{ matrix.n_rows }}, {{ matrix.n_items }}]::BIGINT[], list(position), list(item_index))
FROM {{ basket_cells }} JOIN {{ items }} USING (value)
