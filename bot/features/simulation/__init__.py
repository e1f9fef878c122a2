"""Playing an encounter many times, to see how dangerous it is."""
