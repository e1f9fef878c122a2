"""Forecasts of harm are kept, and shared between limbs and victims only where those are alike."""

import pytest

from rules.forecasts import harm
from tests.support.scenes import duel


def spots(scene, victim):
    return {spot.location: (spot.harm, spot.armour) for spot in harm.spots(scene, victim, 60, 4, 1)}


def test_armour_on_one_arm_does_nothing_for_the_other():
    bare, table = duel(), duel(None, {"armour": {"left_arm": {"value": 6, "modifier": -5}}})
    plain, found = spots(bare.scene, bare["Bo"]), spots(table.scene, table["Bo"])
    assert found["right_arm"] == plain["right_arm"] == plain["left_arm"]
    assert found["left_arm"][0] < plain["left_arm"][0] and found["left_arm"][1] == -5


@pytest.mark.parametrize(
    "change", [{"armour": {"head": {"value": 6}}}, {"armour": {"head": {"modifier": -5}}}, {"stats": {"tgh": 5}}]
)
def test_a_sheet_that_changes_within_a_scene_is_forecast_anew(change):
    table = duel()
    scene, bo = table.scene, table["Bo"]
    before = spots(scene, bo)
    bo.sheet = duel(None, change)["Bo"].sheet
    assert spots(scene, bo)["head"] != before["head"]
