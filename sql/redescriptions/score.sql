SELECT *, (SELECT list(support ORDER BY view_index) FROM {{ query_supports }}) AS query_supports FROM {{ measured }}
