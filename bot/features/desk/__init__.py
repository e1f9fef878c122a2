"""The GM's desk: a private panel whose buttons and forms run the slash commands."""
