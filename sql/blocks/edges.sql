-- The edges, and a row without an item for each node that only receives.
WITH listed AS (
    SELECT {{ id }} AS tail, {% if is_list %}unnest(if(len({{ item }}) > 0, {{ item }}, [NULL])){% else %}{{ item }}{% endif %} AS head
    FROM {{ table }}
), edges AS (
    -- The empty branch gives both ends one type.
    SELECT tail, head FROM listed UNION ALL SELECT head, tail FROM listed WHERE false
)
SELECT tail AS {{ id }}, head AS {{ item }} FROM edges
UNION ALL
SELECT DISTINCT head, NULL FROM edges AS received ANTI JOIN (SELECT tail AS head FROM edges) USING (head) WHERE head IS NOT NULL
