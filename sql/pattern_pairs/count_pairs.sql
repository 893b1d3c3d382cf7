SELECT count(*) FROM {{ pairs }}
