"""Choosing a play: what is allowed, what is on offer, and what was meant."""
