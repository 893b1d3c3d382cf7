SELECT
    (SELECT list(class ORDER BY class_index) FROM {{ classes }}),
    (SELECT min(entity) FROM {{ entities }} WHERE position IN (SELECT position FROM {{ entity_classes }} WHERE is_divided)),
    (SELECT count(*) FROM {{ entity_classes }} WHERE value IS NULL)
