-- One row a block: a group of entities by a group of items, or two groups of a graph's nodes.
-- The blocks that are denser than the whole come first. They alone are in patterns and supports.
CREATE TABLE IF NOT EXISTS sqlmine.blocks (
    run VARCHAR NOT NULL,
    pattern INTEGER NOT NULL,
    row_group INTEGER NOT NULL, -- The group of entities, numbered from 1 by falling size.
    item_group INTEGER NOT NULL, -- The group of items, likewise. In an undirected graph it is at least row_group.
    items VARCHAR NOT NULL, -- The most frequent items of the group.
    n_rows BIGINT NOT NULL, -- The entities in the group.
    n_items BIGINT NOT NULL, -- The items in the group.
    cells BIGINT NOT NULL, -- The pairs of an entity and an item; in a graph, the possible edges.
    ones BIGINT NOT NULL, -- The pairs that are in the data.
    density DOUBLE, -- Ones over cells. NULL for a block without cells.
    lift DOUBLE, -- The density over that of the whole.
    bits DOUBLE NOT NULL, -- The cost of the block's count of ones and of its cells.
    saved_bits DOUBLE NOT NULL -- How much less its cells cost than at the density of the whole.
);

-- The group of each entity and of each item. A graph's nodes are listed as both, with the same group.
CREATE TABLE IF NOT EXISTS sqlmine.block_groups (
    run VARCHAR NOT NULL,
    axis VARCHAR NOT NULL, -- entity or item.
    group_number INTEGER NOT NULL, -- The row_group or the item_group in sqlmine.blocks.
    member VARCHAR NOT NULL -- The id or the item, as text.
);

-- The edges, or ones, that cost most: those in the sparsest blocks.
CREATE TABLE IF NOT EXISTS sqlmine.block_outliers (
    run VARCHAR NOT NULL,
    rank INTEGER NOT NULL, -- From 1, by falling bits. The ones of a block tie, and are in id order.
    entity VARCHAR NOT NULL, -- The id, or the node that the edge leaves.
    item VARCHAR NOT NULL, -- The item, or the node that the edge reaches.
    block INTEGER NOT NULL, -- The pattern of the block that it is in.
    bits DOUBLE NOT NULL -- How much shorter the description would be without it.
);
