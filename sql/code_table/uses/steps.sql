SELECT position, moment IS NOT NULL AS is_placed FROM {{ timeline }} ORDER BY step
