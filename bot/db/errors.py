"""What the database layer raises."""


class StoreError(Exception):
    """The database cannot be used. The message is one line for whoever runs the bot."""


class Unreadable(StoreError):
    """One encounter's stored data is damaged."""

    def __init__(self, encounter: int) -> None:
        super().__init__(encounter)
        self.encounter = encounter

    def __str__(self) -> str:
        return f"Encounter {self.encounter} cannot be read from the database."
