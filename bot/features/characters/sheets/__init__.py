"""Character sheets as people type and save them. Nothing here knows of Discord."""
