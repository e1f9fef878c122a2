"""The exception that the rules raise for anything that is not allowed."""

from typing import Literal

RefusalKind = Literal[
    "invalid", "unknown", "limit", "forbidden", "not_now", "out_of_turn", "stale", "blocked", "out_of_reach",
    "runaway", "must_ask",
    "busy", "timeout", "crashed",  # of the process pool: a full queue, a job that ran too long, a worker that died
]  # fmt: skip


class Refusal(Exception):
    """A request was refused, and nothing changed. `reason` is plain text that says why, and what to do instead."""

    def __init__(
        self,
        kind: RefusalKind,
        reason: str,
        *,
        card: str | None = None,
        target: int | None = None,
        door: int | None = None,
    ) -> None:
        super().__init__(reason)
        self.kind = kind
        self.reason = reason
        self.card = card  # the card to play first: a dud that is in the way, or what ends a condition that is
        self.target = target  # the combatant who is out of reach
        self.door = door  # the number of the door that is in the way

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle it with both arguments, so that it can come back from a worker."""
        return type(self), (self.kind, self.reason), vars(self)
