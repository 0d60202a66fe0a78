"""The rule author's tools: trace, why, check, samples, diff and a starter project."""
