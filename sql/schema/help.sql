-- Every call and stored macro, with one row for each of its options.
CREATE OR REPLACE VIEW sqlmine.help AS
SELECT
    call, -- The name in the schema sqlmine, and of the method in Python.
    option, -- NULL in the row that describes the call itself.
    default_value, -- As SQL writes it, or 'required'.
    allowed, -- The range or the choices.
    help -- What it does.
FROM (VALUES
{% for row in rows %}
    ({% for value in row %}{% if not loop.first %}, {% endif %}{{ value }}{% endfor %}),
{% endfor %}
) AS listed(call, option, default_value, allowed, help);
