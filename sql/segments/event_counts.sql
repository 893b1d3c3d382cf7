SELECT (SELECT count(*) FROM {{ cells }}), count(*) FROM {{ source }} WHERE {{ options.event | name }} IS NULL
