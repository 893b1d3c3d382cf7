FROM sqlmine.{{ macro | name }}({{ run }}, {{ pattern }}, {{ source }})
