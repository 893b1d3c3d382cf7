-- Decodes every value and keeps none, so that damage shows here.
SELECT max(hash(COLUMNS(*))) FROM {{ table }}
