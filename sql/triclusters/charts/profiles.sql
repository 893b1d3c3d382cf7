-- One row a tricluster. A variable has one number in the whole run, so that it keeps its colour.
WITH numbered AS (
    SELECT *,
        dense_rank() OVER (ORDER BY variable) - 1 AS number,
        dense_rank() OVER (PARTITION BY pattern ORDER BY variable) AS own_number,
        row_number() OVER (PARTITION BY pattern, variable ORDER BY place) - 1 AS step,
        count(*) OVER (PARTITION BY pattern, variable) AS steps
    FROM sqlmine.tricluster_profiles
    WHERE run = {{ run }} AND list_contains({{ patterns }}, pattern) AND mean IS NOT NULL
), series AS (
    SELECT
        pattern, variable,
        if((SELECT max(number) FROM numbered) < {{ colours }}, number, own_number - 1) AS number,
        list(place ORDER BY place) AS places,
        list(context ORDER BY place) AS contexts,
        list(mean ORDER BY place) AS mean,
        list(numbered.mean - coalesce(sd, 0) ORDER BY place) AS low,
        list(numbered.mean + coalesce(sd, 0) ORDER BY place) AS high
    FROM numbered
    WHERE own_number <= {{ variables }} AND step % ceil(steps / {{ contexts }}) = 0
    GROUP BY pattern, variable, numbered.number, own_number
)
SELECT pattern, list(series ORDER BY variable) AS series FROM series GROUP BY pattern
