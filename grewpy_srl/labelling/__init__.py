"""From a tree to roles: frame matching, back-off models, result types and the pipeline."""
