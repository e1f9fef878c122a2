"""A play that would spend an action and do nothing is refused, with the reason."""

import pytest

from rules.combat.choosing.choices import destinations
from rules.combat.choosing.legality import legal
from rules.model.commands import Play, Redraw
from tests.support.scenes import duel, fighter
from tests.support.staging import bystander, stage


def test_whoever_is_led_moves_or_the_play_is_refused():
    table = stage(bystander("C2"))
    scene, ada, led = table.scene, table["Ada"], table.encounter.combatants[-1]
    assert "would stay on C2" in table.refused("Ada", "lead", to=(3, 1)).reason
    offered = destinations(scene, ada, "lead")
    assert offered and all(legal(scene, Play(actor=ada.id, card="lead", to=to)) for to in offered)
    assert table.play("Ada", "lead", to=offered[0])[led.name].at != led.at


@pytest.mark.parametrize(
    ("card", "target", "terrain", "reason"),
    [
        ("push", "Bo", {"wall": "H6"}, "a wall is in the way"),
        ("lamp_oil", "Bo", {"water": "G6"}, "needs bare ground"),
        ("brandy", "Ada", {"water": "A1"}, "Ada has no pain"),
    ],
)
def test_a_card_that_could_change_nothing(card, target, terrain, reason):
    table = duel({"kit": ["lamp_oil", "brandy"]}).do(Redraw(terrain=terrain))
    assert reason in table.refused("Ada", card, target).reason


def test_a_pusher_walks_up_to_a_side_from_which_there_is_room():
    table = duel({}, {"at": (8, 5)}, walls=[(9, 4), (9, 5)]).play("Ada", "push", "Bo", dice=[1])
    assert table["Bo"].at != (8, 5)


def test_a_push_that_ends_short_says_at_what():
    table = duel({}, {}, fighter("Cy", "Foes", (8, 5))).given("Ada", hand=["shove"])
    assert table.play("Ada", "shove", "Bo", dice=[1]).one("stopped").other == table["Cy"].id
