"""Taking a turn: the action commands, the prompt's buttons and menus, and looking at the fight."""
