"""Deleting a member's or a server's data."""
