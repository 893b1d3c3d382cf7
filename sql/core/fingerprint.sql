{% from "core/row_hashes.sql" import hasher, row_hash %}
SELECT concat_ws(':', {{ hasher() | sql }}, count(*), sum(row_hash)) FROM (SELECT {{ row_hash(numbered) | sql }} AS row_hash FROM {{ table }})
