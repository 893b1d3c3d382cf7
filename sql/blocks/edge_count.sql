SELECT count(value) FROM {{ basket_cells }}
