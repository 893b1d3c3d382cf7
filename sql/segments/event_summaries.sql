{% from "core/item_lists.sql" import and_more %}
-- The words name the first events of the first groups.
WITH by_group AS (
    SELECT pattern, event_group, sum(occurrences) AS occurrences, list(event ORDER BY occurrences DESC, item_index)[:3] AS named
    FROM {{ grouped_events }}
    GROUP BY ALL
), worded AS (
    SELECT pattern, event_group, by_group.occurrences,
        array_to_string(named, ', ')
            || {{ and_more("n_events", "len(named)" | sql) | sql }}
            || printf(' at %.3g%% of steps', 100 * by_group.occurrences / n_events / (last_step - first_step + 1)) AS words
    FROM {{ groups }} JOIN {{ pieces }} USING (pattern) LEFT JOIN by_group USING (pattern, event_group)
)
SELECT
    pattern,
    coalesce(sum(occurrences), 0) AS occurrences,
    count(*) AS n_groups,
    coalesce(string_agg(words, '; ' ORDER BY event_group) FILTER (event_group <= 3), 'no events') AS words
FROM worded
GROUP BY pattern
