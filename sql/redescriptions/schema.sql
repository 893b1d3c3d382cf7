-- One row a redescription: a query in each view, all of which select nearly the same rows.
CREATE TABLE IF NOT EXISTS sqlmine.redescriptions (
    run VARCHAR NOT NULL,
    pattern INTEGER NOT NULL,
    description VARCHAR NOT NULL, -- Each view's query in words.
    jaccard DOUBLE NOT NULL, -- The rows where all queries hold over those where any does (equation 1).
    chance_jaccard DOUBLE NOT NULL, -- What unrelated queries of the same sizes would reach.
    support BIGINT NOT NULL, -- The rows where all queries hold.
    significant BOOLEAN NOT NULL, -- Whether every view agrees with the rest beyond chance, allowing for the search.
    holdout_jaccard DOUBLE, -- On the rows that were held out; NULL without a holdout.
    holdout_support BIGINT, -- The support among those rows.
    union_size BIGINT NOT NULL, -- The rows where any query holds.
    log10_p DOUBLE NOT NULL, -- The chance of such a support from independent queries (equation 2).
    log10_weakest_p DOUBLE NOT NULL, -- The largest p-value of one query against the rows that the others share.
    log10_search_size DOUBLE NOT NULL, -- How many redescriptions of this form there were to choose from.
    n_conditions INTEGER NOT NULL, -- In all its queries. An interval is one.
    p_score DOUBLE NOT NULL, -- From 1 at a p-value of 1, down to 0 at 1e-17 (equation 9).
    complexity DOUBLE NOT NULL -- The conditions over 20, and at most 1 (equation 7).
);

-- The queries of each redescription, one for each view.
CREATE TABLE IF NOT EXISTS sqlmine.redescription_queries (
    run VARCHAR NOT NULL,
    pattern INTEGER NOT NULL,
    view_name VARCHAR NOT NULL, -- The view whose columns the query uses.
    view_number INTEGER NOT NULL, -- The view's place in the call, from 1.
    predicate VARCHAR NOT NULL, -- The query as SQL.
    description VARCHAR NOT NULL, -- The query in words.
    support BIGINT NOT NULL -- The rows where this query holds.
);

-- The members of each set of redescriptions. A run has one set for each row of its weights.
CREATE TABLE IF NOT EXISTS sqlmine.redescription_sets (
    run VARCHAR NOT NULL,
    set_number INTEGER NOT NULL, -- The row of weights, from 1.
    rank INTEGER NOT NULL, -- The order in which the members were chosen, from 1.
    pattern INTEGER NOT NULL,
    column_overlap DOUBLE NOT NULL, -- The mean Jaccard index of its columns with the other members' (equation 4).
    row_overlap DOUBLE NOT NULL -- The same for its rows (equation 6).
);

-- The scores of each set of redescriptions, from 0 for the best to 1 (equations 8 to 14).
CREATE TABLE IF NOT EXISTS sqlmine.redescription_scores (
    run VARCHAR NOT NULL,
    set_number INTEGER NOT NULL, -- The row of weights, from 1.
    measure VARCHAR NOT NULL, -- jaccard, p, column_overlap, row_overlap, complexity, or their weighted total.
    weight DOUBLE NOT NULL, -- The measure's share of the total.
    score DOUBLE, -- The mean over the set; NULL for an empty one.
    padded_score DOUBLE NOT NULL -- The mean with a 1 for each redescription short of max_patterns.
);

-- Each two redescriptions of a run that share a column or a row.
CREATE TABLE IF NOT EXISTS sqlmine.redescription_overlaps (
    run VARCHAR NOT NULL,
    pattern INTEGER NOT NULL,
    other INTEGER NOT NULL, -- The one with the higher number.
    column_jaccard DOUBLE NOT NULL, -- The Jaccard index of their columns (equation 3).
    row_jaccard DOUBLE NOT NULL -- The Jaccard index of their supports (equation 5).
);
