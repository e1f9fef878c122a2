"""Tactics: how a combatant with nobody to run it chooses a play."""
