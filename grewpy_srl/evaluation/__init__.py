"""Gold readers, scores, the first paper's experiments, and the second paper's uniformity study."""
