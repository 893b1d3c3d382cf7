-- The rows that have no place, and those that share their time with the one before.
SELECT
    (SELECT sum(row_count) FROM {{ entities }}) - (SELECT count(*) FROM {{ placed }}),
    (SELECT count(*) - count(DISTINCT (sequence, time)) FROM {{ placed }})
