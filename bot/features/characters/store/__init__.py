"""Characters in SQLite."""
