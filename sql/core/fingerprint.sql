{% from "core/row_hashes.sql" import hasher, row_hashes %}
SELECT concat_ws(':', {{ hasher() | sql }}, count(*), sum(row_hash)) FROM ({{ row_hashes(table, numbered) | sql }})
