"""The limit on each member's commands and presses."""

from cachetools import TTLCache

from bot.delivery.errands import now

COMMANDS_A_MINUTE = 300
SUGGESTIONS_A_MINUTE = 600  # a client asks at most keystrokes


class Throttle:
    def __init__(self, most: int = COMMANDS_A_MINUTE) -> None:
        self._most = most
        self._counts = TTLCache[tuple[int, int], list[int]](100_000, 60, timer=now)

    def allows(self, guild: int, user: int) -> bool:
        count = self._counts.setdefault((guild, user), [0])  # changed in place, as storing it again restarts its minute
        count[0] += 1
        return count[0] <= self._most
