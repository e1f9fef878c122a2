"""Setting an encounter up, joining it, running it, and its log."""
