"""The map in play: moving, doors and terrain."""
