FROM {{ rows }} WHERE {{ options.order_by | name }} IS NOT NULL
