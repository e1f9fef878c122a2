"""What /help and the generated manual say. Every number in it is read from a pack."""
