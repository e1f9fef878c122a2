"""Discord and storage. Nothing here decides a rule."""
