"""Forecasts of harm are kept, and shared between limbs and victims only where those are alike."""

import pytest

from rules.ai import damage_estimate
from tests.support.scenes import duel, house_pack


def spots(scene, victim):
    found = damage_estimate.spots(scene, victim, 60, 4, 1, "blade").locations
    return {spot.location: (spot.harm, spot.armour) for spot in found}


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


LEG = {"kind": "leg", "critical_at": 3}


def legs(**left):
    core = {"roll": (1, 50), "kind": "torso", "critical_at": 3}
    return {
        "locations": {"torso": core, "right": {**LEG, "roll": (51, 75)}, "left": {**LEG, "roll": (76, 100), **left}}
    }


def of_a(body, pack):
    table = duel(None, {"body": body, "weapon": {"dp": 60, "damage": 0, "hands": 0}}, pack=pack)
    return spots(table.scene, table["Bo"])


@pytest.mark.parametrize("left", [{"kind": "head", "parts": "leg"}, {"parts": "head"}, {"critical_at": 1}])
def test_a_lopsided_body_shares_no_forecast_with_an_even_one_of_its_pack_or_of_its_name(left):
    pack = house_pack(bodies={"even": legs(), "odd": legs(**left)})
    even, odd = of_a("even", pack), of_a("odd", pack)
    assert even["left"] == even["right"] == odd["right"] != odd["left"]
    assert of_a("even", house_pack(bodies={"even": legs(**left)})) == odd
