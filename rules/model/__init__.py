"""An encounter's state, what can be asked of it, and what can happen in it."""
