"""The buttons and menus of orders."""

from bot.visit import Handler

HANDLERS: dict[str, Handler] = {}
