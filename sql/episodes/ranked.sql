-- The episodes, the one that saves most first.
SELECT (row_number() OVER (ORDER BY round(saved_bits, 6) DESC, codes))::INTEGER AS pattern, * FROM {{ words }}
