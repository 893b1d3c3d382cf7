"""Runs for people to look at: as a page, in a notebook, and as Plotly figures."""
