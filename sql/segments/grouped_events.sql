-- The events that occur in each segment, and their groups. A group is a range of counts.
WITH counted AS (
    SELECT pattern, value AS item_index, count(*) AS occurrences
    FROM {{ cells }} JOIN {{ placed }} USING (position)
    GROUP BY ALL
)
SELECT counted.pattern, event_group, item_index, item AS event, counted.occurrences
FROM counted
JOIN {{ groups }} AS groups ON groups.pattern = counted.pattern AND counted.occurrences BETWEEN lowest AND highest
JOIN {{ items }} USING (item_index)
