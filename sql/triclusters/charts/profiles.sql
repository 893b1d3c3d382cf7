-- One row a tricluster, with a series for each of its first variables. Long series are thinned evenly.
WITH numbered AS (
    SELECT *,
        dense_rank() OVER (PARTITION BY pattern ORDER BY variable) AS number,
        row_number() OVER (PARTITION BY pattern, variable ORDER BY place) - 1 AS step,
        count(*) OVER (PARTITION BY pattern, variable) AS steps
    FROM sqlmine.tricluster_profiles
    WHERE run = {{ run }} AND list_contains({{ patterns }}, pattern) AND mean IS NOT NULL
), series AS (
    SELECT
        pattern, variable,
        list(place ORDER BY place) AS places,
        list(context ORDER BY place) AS contexts,
        list(mean - coalesce(sd, 0) ORDER BY place) AS low,
        list(mean + coalesce(sd, 0) ORDER BY place) AS high,
        list(mean ORDER BY place) AS mean
    FROM numbered
    WHERE number <= {{ variables }} AND step % ceil(steps / {{ contexts }}) = 0
    GROUP BY pattern, variable
)
SELECT pattern, list(series ORDER BY variable) AS series FROM series GROUP BY pattern
