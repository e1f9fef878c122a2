from tests.machine.machine import play
from tests.machine.moves import COMMANDS
from tests.machine.session import Tally


def test_nothing_goes_wrong_whatever_members_do():
    tally = Tally()
    play(tally, seed=0, sessions=1, steps=220, agenda=COMMANDS)
    assert [name for name in COMMANDS if not tally.tried[f"/{name}"]] == []
    assert tally.counts["plays"] and tally.counts["replays"] and tally.counts["refused"]
