{# A threshold for people, and as a literal that DuckDB compares exactly as the kernels did. #}
{% macro shown(edge) -%}
CASE
            WHEN style = 'date' THEN make_timestamp({{ edge | sql }}::BIGINT)::DATE::VARCHAR
            WHEN read_as = 'date' THEN make_timestamp({{ edge | sql }}::BIGINT)::VARCHAR || if(style = 'instant', '+00', '')
            ELSE regexp_replace({{ edge | sql }}::VARCHAR, '\.0$', '')
        END
{%- endmacro %}
{% macro literal(shown) -%}
CASE
            WHEN read_as = 'date'
                THEN CASE style WHEN 'date' THEN 'DATE' WHEN 'instant' THEN 'TIMESTAMPTZ' ELSE 'TIMESTAMP' END
                    || ' ''' || {{ shown | sql }} || ''''
            -- Bare digits are a DECIMAL, and a long one does not become the same double.
            WHEN style <> 'integer' AND length({{ shown | sql }}) > 15 AND NOT contains({{ shown | sql }}, 'e')
                THEN {{ shown | sql }} || 'e0'
            ELSE {{ shown | sql }}
        END
{%- endmacro %}
WITH bounded AS (
    SELECT
        found AS found_row, low, negated, or_missing, name, read_as, style, has_nan, ordered,
        CASE WHEN ordered AND low > 1 THEN edges[low] END AS lower_edge,
        CASE WHEN ordered AND low > 0 AND high < last_code THEN edges[high + 1] END AS upper_edge,
        CASE WHEN NOT ordered AND low > 0 THEN categories[low] END AS category
    FROM (SELECT found, column_index, low, high, negated, or_missing FROM {{ found }} AS found) AS listed(found)
    JOIN {{ columns }} USING (column_index)
    JOIN {{ bin_lists }} USING (column_index)
), one_sided AS (
    -- The opposite of one bound is the other bound.
    SELECT * REPLACE (
        if(flips, upper_edge, lower_edge) AS lower_edge,
        if(flips, lower_edge, upper_edge) AS upper_edge,
        negated AND NOT flips AS negated
    )
    FROM (SELECT *, negated AND (lower_edge IS NULL) <> (upper_edge IS NULL) AS flips FROM bounded)
), cast_values AS (
    -- Each step is a query of its own, because DuckDB plans an alias anew wherever the same query uses it.
    SELECT *,
        CASE
            WHEN style = 'collated' THEN 'decode(encode(' || quoted || '))'
            WHEN read_as = 'categorical' AND style NOT IN ('text', 'integer', 'boolean') THEN 'CAST(' || quoted || ' AS VARCHAR)'
            WHEN style = 'cast' THEN 'CAST(' || quoted || ' AS DOUBLE)'
            WHEN style = 'parsed' THEN 'TRY_CAST(' || quoted || ' AS DOUBLE)'
            ELSE quoted
        END AS cast_value
    FROM (SELECT *, '"' || replace(name, '"', '""') || '"' AS quoted FROM one_sided)
), shown AS (
    SELECT *,
        -- DuckDB sorts NaN above every number, but here it is a missing value.
        if(has_nan, 'nullif(' || cast_value || ', CAST(''NaN'' AS DOUBLE))', cast_value) AS value,
        {{ shown("lower_edge") | sql }} AS lower_shown,
        {{ shown("upper_edge") | sql }} AS upper_shown
    FROM cast_values
), terms AS (
    SELECT *,
        value || ' >= ' || {{ literal("lower_shown") | sql }} AS from_lower,
        value || ' < ' || {{ literal("upper_shown") | sql }} AS under_upper,
        CASE
            WHEN read_as = 'boolean' OR style IN ('integer', 'boolean') THEN category
            WHEN contains(category, chr(0)) THEN 'decode(from_hex(''' || hex(category) || '''))'
            ELSE '''' || replace(category, '''', '''''') || ''''
        END AS category_literal,
        (low = 0) = negated AS takes_all
    FROM shown
), phrased AS (
    SELECT *,
        CASE
            WHEN category IS NOT NULL THEN value || if(negated, ' <> ', ' = ') || category_literal
            WHEN negated THEN 'NOT (' || from_lower || ' AND ' || under_upper || ')'
            ELSE nullif(concat_ws(' AND ', from_lower, under_upper), '')
        END AS test,
        name || CASE
            WHEN category IS NOT NULL THEN if(negated, ' is not ', ' is ') || category
            WHEN upper_edge IS NULL THEN ' >= ' || lower_shown
            WHEN lower_edge IS NULL THEN ' < ' || upper_shown
            WHEN style = 'integer' AND upper_edge = lower_edge + 1 THEN if(negated, ' is not ', ' is ') || lower_shown
            ELSE if(negated, ' not ', ' ') || lower_shown || ' to '
                || CASE WHEN style = 'integer' THEN (upper_edge - 1)::BIGINT::VARCHAR ELSE upper_shown END
        END AS words
    FROM terms
)
SELECT
    unnest(found_row),
    name AS attribute,
    CASE
        WHEN test IS NOT NULL THEN if(or_missing, '(' || test || ' OR ' || value || ' IS NULL)', test)
        WHEN takes_all = or_missing THEN or_missing::VARCHAR
        ELSE value || if(or_missing, ' IS NULL', ' IS NOT NULL')
    END AS predicate,
    coalesce(
        words || if(or_missing, ' (or is missing)', ''),
        name || CASE WHEN takes_all = or_missing THEN if(or_missing, ' is anything', ' is nothing')
            ELSE if(or_missing, ' is missing', ' is known') END
    ) AS description,
    -- Dates count days since 1970.
    lower_edge / if(read_as = 'date', 86400e6, 1) AS lower_bound,
    upper_edge / if(read_as = 'date', 86400e6, 1) AS upper_bound,
    category,
    negated AS outside
FROM phrased
