DESCRIBE SELECT (
{{ query }}
) FROM {{ source }} WHERE (
{{ query }}
) IS NULL
