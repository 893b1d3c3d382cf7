SELECT sqlmine_position AS position, {{ options.value | name }}::DOUBLE AS value FROM {{ rows }}
