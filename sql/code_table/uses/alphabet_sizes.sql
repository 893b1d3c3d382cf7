SELECT count(*), count(*) FILTER (is_known) FROM {{ alphabet }}
