"""What the worst that one server can do costs the others."""
