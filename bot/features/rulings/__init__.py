"""A GM's ruling on an Act that play is held for."""
