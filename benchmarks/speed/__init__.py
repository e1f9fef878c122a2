"""How fast the real bot is, on a real file. docs/speed.md gives the method."""
