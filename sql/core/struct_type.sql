STRUCT({% for field, type in fields.items() %}{% if not loop.first %}, {% endif %}{{ field | name }} {{ type | sql }}{% endfor %})
