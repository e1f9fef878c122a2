class StoreError(Exception):
    """The database cannot be used. The message is one line for whoever runs the bot."""


class Unreadable(StoreError):
    """One encounter's stored data is damaged."""

    def __init__(self, encounter: int) -> None:
        super().__init__(f"Encounter {encounter} cannot be read from the database.")
        self.encounter = encounter
