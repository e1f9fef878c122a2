"""The game. Nothing here knows of Discord or SQL."""
