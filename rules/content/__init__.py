"""What a pack can hold, and the core pack."""
