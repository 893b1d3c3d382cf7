-- The segment of each entity.
SELECT position, pattern FROM {{ timeline }} ASOF JOIN {{ pieces }} ON step >= first_step
