"""Words, numbers, squares and dice. Nothing here knows of a fight."""
