"""The resolver, the odds and the tactics go by one wound rule."""

import pytest

from rules.ai import damage_estimate
from rules.combat import wound_rule, wounds
from rules.combat.wound_rule import Roll, Ruling, Verdict
from rules.odds import outcomes
from rules.odds.attacks import Matchup
from tests.support.scenes import CRITICAL, FLESH, HIT, INJURY, RIGHT_LEG, duel, house_pack, reserve


def harms(table, dp=60):
    return {
        spot.location: spot.harm for spot in damage_estimate.spots(table.scene, table["Bo"], dp, 0, 1, "").locations
    }


def forget_forecasts():
    damage_estimate._spots.clear()
    damage_estimate._damages.clear()
    outcomes.compute_odds.cache_clear()
    outcomes._results.cache_clear()


@pytest.fixture
def every_roll_breaks_a_bone(monkeypatch):
    monkeypatch.setattr(wound_rule, "judge", lambda *_, **__: Ruling(Verdict("broken"), Verdict("broken")))
    forget_forecasts()
    yield
    forget_forecasts()


def test_changing_the_rule_changes_all_three(every_roll_breaks_a_bone):
    table = duel(None, None, reserve())
    assert Matchup(table.scene, table["Ada"], table["Bo"]).odds("attack", "torso") == pytest.approx((0.29, 0.29, 0.29))
    assert harms(table, dp=1)["torso"] == 1
    assert table.attack(HIT, FLESH, 1, aim="torso")["Bo"].downfall == "dying"


def test_to_tactics_a_critical_wound_ends_the_fight_only_where_it_is_vital():
    # With DP 200 every roll is critical. Bo feels nothing, so that only the place counts.
    found = harms(duel(None, {"lacks": ["pain", "trauma", "blood"]}), dp=200)
    assert (found["torso"], found["head"]) == pytest.approx((1, 1))
    assert found["left_leg"] == pytest.approx(damage_estimate.GRADUAL * damage_estimate.LOST_LIMB)


@pytest.mark.parametrize(("faces", "check"), [((FLESH,) * 5, ()), ((FLESH, INJURY, CRITICAL), (1,))])
def test_the_rule_marks_a_location_as_the_body_counts_it(faces, check):
    table = duel()
    for face in faces:
        site, mark = (read(table.scene, table["Bo"], "right_leg") for read in (wounds.site_of, wounds.mark_of))
        rolled = table.attack(HIT, RIGHT_LEG, face, 70, *check * (face == CRITICAL)).one("damage_rolled")
        verdict = wound_rule.judge(site, mark, Roll(rolled.degrees, rolled.excess)).passed
        assert wounds.mark_of(table.scene, table["Bo"], "right_leg") == wound_rule.marked(mark, verdict)
        table.passes()


def test_the_odds_go_by_a_house_level_of_collapse():
    table = duel(pack=house_pack(conditions={"faint": {"at": {"trauma": 0.1}, "ladder": "faint", "downs": True}}))
    odds = Matchup(table.scene, table["Ada"], table["Bo"]).odds("attack")
    assert odds.drop == pytest.approx(odds.hit)
