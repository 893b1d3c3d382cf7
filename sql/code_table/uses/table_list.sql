SELECT table_index, class, n_entities FROM {{ tables }} ORDER BY table_index
