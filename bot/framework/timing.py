"""How often a member may ask, and how late an interaction has arrived."""

from collections import deque

from cachetools import TTLCache

from bot.delivery.retries import now

COMMANDS_A_MINUTE = 300
SUGGESTIONS_A_MINUTE = 600  # a client asks for them on most keystrokes
SECONDS_TO_ANSWER = 3
ARRIVALS_REMEMBERED = 200


class Throttle:
    def __init__(self, most: int = COMMANDS_A_MINUTE) -> None:
        self._most = most
        self._counts = TTLCache[tuple[int, int], list[int]](100_000, 60, timer=now)

    def allows(self, guild: int, user: int) -> bool:
        count = self._counts.setdefault((guild, user), [0])  # changed in place, as storing it again restarts its minute
        count[0] += 1
        return count[0] <= self._most


class Lateness:
    """Measures an interaction's delay. The host's clock may be off, so the quickest recent one counts as on time."""

    def __init__(self) -> None:
        self._lags = deque[float](maxlen=ARRIVALS_REMEMBERED)

    def of(self, *, made: float, arrived: float) -> float:
        lag = arrived - made
        late = lag - min(self._lags, default=0)
        self._lags.append(lag)
        # Beyond that, either the clock has jumped, or it is too late for hurrying to help.
        return late if 0 < late < SECONDS_TO_ANSWER else 0
