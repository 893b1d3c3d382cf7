SELECT count(*) FROM {{ words }}
