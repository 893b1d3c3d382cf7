"""Multi-view redescription mining (Mihelčić and Šmuc), with a polishing search on top.

In the paper's symbols, a redescription R has a query q_i for each view W_i. Its `support` is supp(R), the
rows where all of its queries hold; its `union` is the rows where any does; `jaccard` is J(R), their ratio.
A `rule` is a query read off a tree. A redescription is `incomplete` while a view has no query.

`search` is the way in. It runs `framework` (Algorithms 1 to 4) and `polishing`, then `selection`.
"""

SIGNIFICANCE_LEVEL = 0.05
FIGURES = {
    "jaccard": "DOUBLE",
    "chance_jaccard": "DOUBLE",
    "support": "BIGINT",
    "union_size": "BIGINT",
    "log10_p": "DOUBLE",
    "log10_weakest_p": "DOUBLE",
}
