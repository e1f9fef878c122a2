"""A GM's tools: edits, statuses, cues and goals, and the server's own settings."""
