-- The sequences end to end, with a free place between them. Events at one time go in the order of their names.
SELECT
    (row_number() OVER (ORDER BY sequence, time, item_index, position) + sequence)::INTEGER AS place,
    sequence, position, time, item_index
FROM (
    SELECT {{ ("sqlmine_position" if options.id else "0") | sql }}, sqlmine_position, {{ options.order_by | name }}, {{ options.event | name }}
    FROM {{ rows }}
) AS listed(sequence, position, time, value)
JOIN (SELECT item_index, value FROM {{ items }}) USING (value)
