"""/check and /roll."""
