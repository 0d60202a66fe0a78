"""Rule text to a syntax tree with source positions, and the checks that need no corpus."""
