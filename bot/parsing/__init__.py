"""From what people type to what the rules take."""
