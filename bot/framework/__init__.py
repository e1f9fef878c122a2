"""What all features share. Start with `commands` (slash commands), `router` (buttons) and `context` (answering)."""
