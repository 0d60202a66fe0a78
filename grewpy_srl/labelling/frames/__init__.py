"""Step 2, clause to readings: the classes of its verb, and how each of their frames fits."""
