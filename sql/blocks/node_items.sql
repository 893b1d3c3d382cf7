SELECT position AS item_index, entity AS item, key AS value, row_count AS n_cells FROM {{ entities }}
