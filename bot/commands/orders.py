"""/orders."""

from discord import app_commands

group = app_commands.Group(name="orders", description="Queue your next turn, or leave standing orders")
