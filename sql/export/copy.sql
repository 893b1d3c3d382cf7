COPY {{ select }} TO {{ path }} (FORMAT {{ format }})
