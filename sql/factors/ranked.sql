SELECT row_number() OVER (ORDER BY round(saved_bits, 3) DESC, factor)::INTEGER AS pattern, *, ones / n_rows / n_items AS density
FROM {{ found_factors }}
