"""From a tree to roles. After the rules, a sentence goes once through four steps, and none changes what an earlier
one made: `clauses`, `frames`, `choice`, `results`. `analysis` is that line, and `labeller` its facade."""
