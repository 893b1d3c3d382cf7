-- The first part tells whether two fingerprints came from the same hash function.
SELECT concat_ws(':', hash('sqlmine', 1, 0.5::DOUBLE), count(*), sum(hash(*COLUMNS(*)))) FROM {{ table }}
