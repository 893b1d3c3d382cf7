{# As udfs/code_lengths.py, for checks that do not trust the kernels. #}
{% macro universal_bits(number) %}
(log2(2.865064)
{%- for depth in range(1, 5) %}
 + if({{ number | sql }} >= {{ [2, 4, 16, 65536][depth - 1] }}, {{ ("log2(" * depth ~ number ~ ")" * depth) | sql }}, 0)
{%- endfor %})
{%- endmacro %}

{% macro choice_bits(total, chosen) %}
((lgamma({{ total | sql }} + 1) - lgamma({{ chosen | sql }} + 1) - lgamma({{ total | sql }} - ({{ chosen | sql }}) + 1)) / ln(2))
{%- endmacro %}
