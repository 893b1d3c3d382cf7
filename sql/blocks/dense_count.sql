SELECT count(*) FROM {{ ranked }} WHERE is_dense
