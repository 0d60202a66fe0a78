"""Step 4, decisions to results: spans, result objects, label sets, meaning and formats."""
