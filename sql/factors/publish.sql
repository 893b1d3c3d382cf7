{% from "core/item_lists.sql" import first_names %}
{% set listed %}{{ ranked }} AS ranked JOIN {{ found_items }} AS found USING (factor) JOIN {{ items }} USING (item_index){% endset %}
INSERT INTO sqlmine.factors
SELECT {{ run }}, pattern, string_agg(item, ', ' ORDER BY item_index), n_items, n_rows, ranked.ones, density, saved_bits
FROM {{ listed | sql }}
GROUP BY pattern, n_items, n_rows, ranked.ones, density, saved_bits
ORDER BY pattern;

INSERT INTO sqlmine.factor_items
SELECT {{ run }}, pattern, item, found.ones / n_rows FROM {{ listed | sql }} ORDER BY pattern, item_index;

INSERT INTO sqlmine.factor_corrections
SELECT {{ run }}, entity, item, flips.value
FROM {{ flips }} AS flips JOIN {{ entities }} USING (position) JOIN {{ items }} USING (item_index);

INSERT INTO sqlmine.patterns
SELECT
    {{ run }}, 'factors', pattern,
    format('{:,} entities hold ', n_rows) || {{ first_names("item", "n_cells, item_index", 8) | sql }}
        || printf(' in %.3g%% of cells', 100 * density),
    n_rows
FROM {{ listed | sql }}
GROUP BY pattern, n_rows, density
ORDER BY pattern;

INSERT INTO sqlmine.supports SELECT {{ run }}, pattern, 'support', n_rows, NULL, bitmap::BIT FROM {{ ranked }};
