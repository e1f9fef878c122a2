"""Odds and fate for a creature that lacks a condition."""

from rules.content.language import Attack
from rules.odds.aims import AimGuide
from rules.odds.attacks import Matchup
from tests.support.scenes import FLESH, HIT, TORSO, duel, weapon


def on_the_brink(*lacks):
    """Any wound takes Bo's pain to its maximum, and Ada's weapon gives only flesh wounds."""
    return duel({"weapon": weapon(dp=1)}, {"lacks": list(lacks)}).given("Bo", pain=9.99)


def chance_to_drop(table):
    return Matchup(table.scene, table["Ada"], table["Bo"]).odds("attack", None).drop


def test_the_odds_promise_no_collapse_of_someone_who_never_collapses():
    assert chance_to_drop(on_the_brink()) > 0.4
    assert chance_to_drop(on_the_brink("incapacitated")) == 0


def test_fate_is_not_spent_on_a_collapse_that_would_not_come():
    table = on_the_brink("incapacitated")
    table["Bo"].fate = 1
    assert table.attack(HIT, TORSO, FLESH, 1, 1)["Bo"].fate == 1  # the last roll is for his pain, as his turn starts


def test_offering_aims_at_a_hidden_creature_does_not_give_it_what_it_lacks():
    table = duel(None, {"lacks": ["distracted"]}).given("Bo", pain=3.5)
    scene = table.scene
    AimGuide(scene, table["Ada"], table["Bo"], Attack(do="attack"), blind=True)
    assert not scene.modifiers(table["Bo"]).conditions
