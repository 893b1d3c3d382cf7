SELECT unnest(struct_extract(result, {{ table }}), max_depth := 2) FROM {{ found }} AS found(result)
