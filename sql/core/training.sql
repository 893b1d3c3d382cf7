SELECT bitstring_agg(position, 0, {{ [population.bits - 1, 63] | max }}) FROM {{ entities }} WHERE NOT held_out
