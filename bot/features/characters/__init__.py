"""Members' own characters: making, showing, importing, giving and approving them."""
