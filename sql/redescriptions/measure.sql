-- For each 32 rows, the bits where each query is true, and where it is not false.
WITH blocks AS (
    SELECT sqlmine_position >> 5 AS sqlmine_block, [
    {% for queries in redescriptions %}
    {% for query in queries %}
        {% for test in ("IS TRUE", "IS NOT FALSE") %}
        bit_or(if((
            {{ query }}
        ) {{ test | sql }}, sqlmine_bit, 0)),
        {% endfor %}
    {% endfor %}
    {% endfor %}
        0
    ][:-2] AS sqlmine_bits
    FROM (SELECT 1::BIGINT << (sqlmine_position & 31) AS sqlmine_bit, * FROM {{ rows }})
    GROUP BY sqlmine_position >> 5
), held_out AS (
    SELECT entity FROM sqlmine.entities WHERE run = {{ holdout_of }} AND held_out
)
SELECT {{ udf }}(
    {{ [redescriptions | length, redescriptions[0] | length if redescriptions else 2] }},
    (SELECT flatten(list(sqlmine_bits ORDER BY sqlmine_block)) FROM blocks),
    (SELECT list(entity IN (FROM held_out) ORDER BY position) FROM {{ entities }})
)
