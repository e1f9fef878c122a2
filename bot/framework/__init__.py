"""What every handler stands on: its context, the routing of commands and buttons, and reading typed input."""
