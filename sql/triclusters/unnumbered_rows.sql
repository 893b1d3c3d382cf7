-- As `rows`, for stages that need no positions when nothing is held out. It spares them a join.
SELECT NULL AS sqlmine_position, false AS sqlmine_held_out, *
FROM {{ source }}
WHERE {{ options.observation | name }} IS NOT NULL
