SELECT {{ udf }}([{{ steps }}], list(step), list(value)) FROM {{ cells }} JOIN {{ timeline }} USING (position)
