"""Parts of the game in words, for any post or menu to use."""
