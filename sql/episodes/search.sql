SELECT {{ udf }}(list(place), list(item_index)) FROM {{ placed }}
