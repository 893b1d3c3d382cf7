"""What all miners share: options, sources, entities, encoding, the stage runner and the run catalogue."""
