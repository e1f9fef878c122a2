"""How long an interaction was on its way. Discord's three seconds run from the time in its id."""

from collections import deque

SECONDS_TO_ANSWER = 3
ARRIVALS_REMEMBERED = 200


class Lateness:
    """The host's clock may be off, so the quickest recent arrival counts as on time."""

    def __init__(self) -> None:
        self._lags = deque[float](maxlen=ARRIVALS_REMEMBERED)

    def of(self, *, made: float, arrived: float) -> float:
        lag = arrived - made
        late = lag - min(self._lags, default=0)
        self._lags.append(lag)
        # Beyond that, either the clock has jumped, or it is too late for hurrying to help.
        return late if 0 < late < SECONDS_TO_ANSWER else 0
