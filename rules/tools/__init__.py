"""Tools that play or check whole fights and packs, outside any channel."""
