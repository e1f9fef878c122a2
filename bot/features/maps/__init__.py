"""The map: looking at it, and a GM's drawing of it."""
