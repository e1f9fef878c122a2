import pytest

from tests.machine import openapi
from tests.machine.game import Tally
from tests.machine.machine import play
from tests.machine.moves import COMMANDS


def test_nothing_goes_wrong_whatever_members_do():
    tally = Tally()
    play(tally, seed=0, games=1, steps=220, agenda=COMMANDS)
    assert [name for name in COMMANDS if not tally.tried[f"/{name}"]] == []
    assert tally.counts["plays"] and tally.counts["replays"] and tally.counts["refused"]
    assert tally.counts["drafts"] and tally.counts["cues"] and tally.counts["rulings"]
    assert tally.tried["Edit my words"] and tally.counts["edits of words"]
    assert bool(tally.counts["command syncs checked"]) == openapi.DESCRIPTION.exists()


@pytest.mark.skipif(not openapi.DESCRIPTION.exists(), reason="needs Discord's description of its API")
@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("POST", "/channels/1/messages", {"content": "x" * 4001}),
        ("PATCH", "/channels/1/messages/2", {"components": [{"type": 1, "components": [{"type": 2, "style": 9}]}]}),
        ("POST", "/interactions/1/token/callback", {"type": 9, "data": {"title": "x" * 46}}),
        ("PUT", "/applications/1/commands", [{"name": "roll", "description": "x" * 101}]),
        ("PUT", "/channels/1/messages", None),
    ],
)
def test_a_request_that_discord_would_refuse_is_caught(method, path, body):
    with pytest.raises(AssertionError, match=method):
        openapi.check(method, path, body)
