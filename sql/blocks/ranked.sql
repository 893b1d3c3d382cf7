-- Blocks that are denser than the whole come first, each kind by the bits that its own density saves.
WITH measured AS (
    SELECT *, ones / nullif(cells, 0) AS density, sum(ones) OVER () / sum(cells) OVER () AS overall,
        ones::HUGEINT * sum(cells) OVER () > cells * sum(ones) OVER () AS is_dense
    FROM {{ found_blocks }}
), scored AS (
    SELECT *,
        if(ones > 0, ones * log2(density / overall), 0)
            + if(ones < cells, (cells - ones) * log2((1 - density) / (1 - overall)), 0) AS saved_bits
    FROM measured
)
SELECT row_number() OVER (ORDER BY is_dense DESC, saved_bits DESC, row_group, item_group)::INTEGER AS pattern, *
FROM scored
