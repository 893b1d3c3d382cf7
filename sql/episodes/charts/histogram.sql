-- Each episode's occurrences by a column of whole numbers, in the same bins for all.
WITH occurrences AS (
    SELECT pattern, {{ column | name }} AS value FROM sqlmine.episode_occurrences WHERE run = {{ run }}
), counted AS (
    SELECT pattern, highest, width, value // width * width + (width - 1) / 2 AS middle, count(*) AS count
    FROM occurrences, (SELECT max(value) AS highest, 1 + max(value) // {{ bins }} AS width FROM occurrences)
    WHERE list_contains({{ patterns }}, pattern)
    GROUP BY ALL
)
SELECT pattern, highest, width, list(middle ORDER BY middle) AS middles, list(count ORDER BY middle) AS counts FROM counted GROUP BY ALL
