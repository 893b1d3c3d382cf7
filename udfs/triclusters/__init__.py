"""Triclusters: boxes of observations, variables and contexts whose values follow one additive pattern.

After Alexandre, Costa and Henriques, "Integrating Statistical Significance and Discriminative Power in
Pattern Discovery". The paper's I, J and K are a box's observations, variables and contexts; X is all the
observations; PQC is the quality, and MOF the objective.
"""
