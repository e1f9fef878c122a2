"""Orders, which take a player's turn for them, and being away."""
