"""Step 3, readings to a decision: class, sense and roles, by priors, restrictions and back-off."""
