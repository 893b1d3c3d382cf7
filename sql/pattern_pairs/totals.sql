SELECT (SELECT count(*) FROM {{ pairs }}), sum(tested) FROM {{ found_levels }}
