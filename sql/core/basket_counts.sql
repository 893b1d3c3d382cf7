SELECT count(*), sum(n_cells) FROM {{ items }}
