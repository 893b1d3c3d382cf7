"""Boolean matrix factorisation by MDL: overlapping sets of rows by items, and the cells that correct them.

A cell is *covered* if some factor holds it, and else *free*. The corrections are the covered zeros and the
free ones. The free cells are coded in *pools*: one for each item, or one for all.
"""
