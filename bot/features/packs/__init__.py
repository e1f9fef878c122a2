"""A server's house rules."""
