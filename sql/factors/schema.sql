-- One row a factor: entities that hold most of a set of items. The entities are in sqlmine.members.
CREATE TABLE IF NOT EXISTS sqlmine.factors (
    run VARCHAR NOT NULL,
    pattern INTEGER NOT NULL,
    items VARCHAR NOT NULL, -- All of the factor's items.
    n_items INTEGER NOT NULL, -- Their number.
    support BIGINT NOT NULL, -- The entities that use the factor.
    ones BIGINT NOT NULL, -- Its cells that are in the data.
    density DOUBLE NOT NULL, -- The share of its cells that are.
    saved_bits DOUBLE NOT NULL -- How much longer the description would be without it. Factors are in this order.
);

-- The items of each factor, one a row.
CREATE TABLE IF NOT EXISTS sqlmine.factor_items (
    run VARCHAR NOT NULL,
    pattern INTEGER NOT NULL,
    item VARCHAR NOT NULL, -- As text.
    density DOUBLE NOT NULL -- The share of the factor's entities that hold the item.
);

-- The cells in which the data differs from the Boolean product of the factors.
CREATE TABLE IF NOT EXISTS sqlmine.factor_corrections (
    run VARCHAR NOT NULL,
    entity VARCHAR NOT NULL, -- The id as text.
    item VARCHAR NOT NULL, -- As text.
    present BOOLEAN NOT NULL -- True for a one that no factor covers; false for a zero that one does.
);
