FROM {{ numbers }} WHERE isfinite(value)
