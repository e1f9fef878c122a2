"""What a command sets going, up to the next decision that needs a person."""
