{# A run's fingerprint is: a hash of the columns, the hasher, the number of rows, and the sum of their hashes. #}

{# Tells whether two fingerprints came from the same hash function. #}
{% macro hasher() -%}
hash('sqlmine', 1, 0.5::DOUBLE)
{%- endmacro %}

{# Without an id, a row's number is its identity, and so part of its hash. #}
{% macro row_hash(numbered) -%}
hash({% if numbered %}row_number() OVER (), {% endif %}*COLUMNS(*))
{%- endmacro %}
