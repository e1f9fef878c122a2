"""Between fights: carried wounds, rest and first aid."""
