"""Cross-associations and AutoPart: groups of rows and items, or of nodes, whose blocks are evenly filled.

A matrix is handled as a directed graph from its rows to its items, so that one search serves both.
In the survey's equation 2, `sizes` are m_i and n_j, and `ones` are gamma_1(B_ij).
"""
