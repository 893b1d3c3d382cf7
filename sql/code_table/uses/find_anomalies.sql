WITH costs AS (
    SELECT word, printf('%s (%s%.1f bits)', itemset, if(is_unseen, 'never seen, ', ''), bits) AS cost FROM {{ words }}
)
SELECT
    entity, class, score AS bits, threshold, score > threshold AS is_anomaly, p_value,
    nullif(concat_ws('; '{% for place in places %}, costs_{{ place }}.cost{% endfor %}), '') AS explanation
FROM {{ scores }}
JOIN {{ tables }} USING (table_index)
JOIN {{ entities }} USING (position)
{% for place in places %}
LEFT JOIN costs AS costs_{{ place }} ON costs_{{ place }}.word = word_{{ place }}
{% endfor %}
ORDER BY position
