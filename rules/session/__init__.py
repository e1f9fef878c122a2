"""An encounter in its channel: who may ask, deadlines, undo, and what is stored."""
