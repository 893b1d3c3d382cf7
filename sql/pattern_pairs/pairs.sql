-- Count each pair's rows on its bitmaps, and number first those that are weighty, broad and pure.
{% macro rows_where(test) -%}
coalesce(bitstring_agg(position, 0, {{ population.bits - 1 }}) FILTER ({{ test | sql }}), bitstring('0', {{ population.bits }}))
{%- endmacro %}
WITH own AS (
    SELECT class_index, class, {{ rows_where("NOT held_out") | sql }} AS own_rows
        {% if population.held_out %}, {{ rows_where("held_out") | sql }} AS own_held_out{% endif +%}
    FROM {{ labels }}
    WHERE class_index >= 0
    GROUP BY class_index, class
), everyone AS (
    SELECT {{ rows_where("NOT held_out") | sql }} AS mined, {{ rows_where("NOT held_out AND class IS NOT NULL") | sql }} AS labelled
        {% if population.held_out %}, {{ rows_where("held_out AND class IS NOT NULL") | sql }} AS labelled_held_out{% endif +%}
    FROM {{ labels }}
), counted AS (
    SELECT
        found, class_index, class, points,
        prime::BIT AS prime_rows,
        spanned::BIT AS spanned_rows,
        bit_count(prime_rows & mined) AS prime_size,
        bit_count(spanned_rows & mined) AS spanned_size,
        bit_count(prime_rows & own_rows) AS coverage,
        bit_count(prime_rows & labelled) - coverage AS errors,
        bit_count(spanned_rows & labelled) - coverage AS spanned_errors,
    {% if population.held_out %}
        bit_count(prime_rows & own_held_out) AS holdout_coverage,
        bit_count(prime_rows & labelled_held_out) - holdout_coverage AS holdout_errors
    {% else %}
        NULL::BIGINT AS holdout_coverage,
        NULL::BIGINT AS holdout_errors
    {% endif %}
    FROM {{ found_pairs }} JOIN own USING (class_index), everyone
)
SELECT row_number() OVER (ORDER BY points * coverage * (coverage / (coverage + errors)) DESC, class_index, found)::INTEGER AS pattern, *
FROM counted
