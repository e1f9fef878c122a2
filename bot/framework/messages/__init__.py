"""Messages as plain data: posts, the ids of their buttons, pictures and escaped text. Any layer may import these."""
