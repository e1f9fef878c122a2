"""Buttons and menus. Each carries in its id all that it needs, so it outlives a restart."""
