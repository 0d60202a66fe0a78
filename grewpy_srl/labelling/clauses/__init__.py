"""Step 1, graph to clauses: each predicate with its slots, in every way that it can be read."""
