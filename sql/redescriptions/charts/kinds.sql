-- 0 where all queries hold, 1 where some do, and 2 where none does.
SELECT pattern, sqlmine_position AS position, 2 - get_bit(everywhere, sqlmine_position) - get_bit(anywhere, sqlmine_position) AS kind
FROM {{ sample }}, (
    SELECT pattern, bit_and(bitmap) AS everywhere, bit_or(bitmap) AS anywhere
    FROM sqlmine.supports
    WHERE run = {{ run }} AND list_contains({{ patterns }}, pattern) AND part <> 'support'
    GROUP BY pattern
)
