"""When an aim is worth advising."""

import pytest

from rules.odds.outcomes import Odds, best_aim

UNAIMED = Odds(hit=0.6, injure=0.3, drop=0.08)


@pytest.mark.parametrize(
    ("head", "leg", "best"),
    [
        (Odds(0.4, 0.38, 0.38), Odds(0.5, 0.5, 0.14), "head"),
        (Odds(0.4, 0.2, 0.1), Odds(0.5, 0.45, 0.08), "leg"),
        (Odds(0.4, 0.1, 0.14), Odds(0.5, 0.45, 0.01), None),  # each gives up as much as it gains
        (Odds(0.4, 0.3, 0.1), Odds(0.5, 0.33, 0.09), None),
    ],
)
def test_an_aim_is_advised_only_if_it_is_clearly_better(head, leg, best):
    assert best_aim(UNAIMED, {"head": head, "leg": leg}) == best
