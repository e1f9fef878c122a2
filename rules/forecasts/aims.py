"""Whether a blow is worth aiming, and where."""

from collections.abc import Mapping

from rules.forecasts.outcomes import Odds

INJURY = 0.25  # its worth, where dropping the target is 1
CLEARLY_MORE = 0.025  # than the worth of an unaimed blow, and than the error of the odds


def best_aim(unaimed: Odds, aimed: Mapping[str, Odds]) -> str | None:
    """The location where a blow does most, if that is clearly more than unaimed. Of equals, the first.

    It sees nothing but these odds, so advice from blurred odds gives away no more than they do.
    """
    better = [at for at, odds in aimed.items() if _worth(odds) >= _worth(unaimed) + CLEARLY_MORE]
    return max(better, key=lambda at: _worth(aimed[at]), default=None)


def _worth(odds: Odds) -> float:
    return odds.drop + INJURY * odds.injure
