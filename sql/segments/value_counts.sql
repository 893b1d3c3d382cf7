SELECT n_values, (SELECT count(*) FROM {{ numbers }}) - n_values, low, high, quartiles[2] - quartiles[1]
FROM (
    SELECT count(*) AS n_values, min(value) AS low, max(value) AS high, quantile_disc(value, [0.25, 0.75]) AS quartiles
    FROM {{ cells }}
)
