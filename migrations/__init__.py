"""Numbered SQL files, applied in order whenever the bot starts."""
