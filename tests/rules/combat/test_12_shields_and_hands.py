"""A defender takes spells for their ward, and it takes hands to tend the dying."""

import pytest

from rules.ai.scoring import Scorer
from rules.combat.choosing.legality import legal
from rules.content.core import core_pack
from rules.content.pack import Pack
from rules.model.commands import Play, SetState
from rules.odds.attacks import Matchup
from tests.support.scenes import FLESH, MISS, TORSO, Table, fighter, weapon

MAGE = {"caster": "arcane", "spells": ["firebolt", "frost_burst", "binding_word"]}
SLOW = {"agl": 20}
WOLF = {"body": "quadruped", "weapon": weapon(hands=0)}


def shielded(pack=None, **ward):
    guard = fighter("Guard", "Party", (5, 5), stats=SLOW)
    return Table(
        guard, fighter("Mage", "Foes", (9, 5), **MAGE), fighter("Ward", "Party", (6, 5), **ward), pack=pack
    ).play("Guard", "defend_ally", "Ward")


def test_a_harmful_spell_at_the_ward_alone_falls_on_the_defender():
    table = shielded().play("Mage", "firebolt", "Ward", dice=[1, TORSO, *[FLESH, 1] * 3])
    assert table.one("interposed").who == table.one("struck").other == table["Guard"].id
    assert table["Guard"].wounds and not table["Ward"].wounds


def test_odds_and_tactics_know_whom_a_spell_falls_on():
    table = shielded()
    scene, mage, ward, guard = table.scene, table["Mage"], table["Ward"], table["Guard"]
    odds = Matchup(scene, mage, ward)
    assert [odds.struck_by(each) for each in MAGE["spells"]] == [guard, ward, guard]
    assert odds.odds("firebolt") == Matchup(scene, mage, guard).odds("firebolt") and not odds.is_estimate("firebolt")
    scorer, bolt = Scorer(scene, mage, scene.pack.tactics_of(mage.sheet), may_aim=False), scene.pack.spells["firebolt"]
    assert scorer.of("firebolt", bolt, ward) == scorer.of("firebolt", bolt, guard)


@pytest.mark.parametrize("card", ["stabilise", "first_aid"])
def test_a_wolf_tends_nobody_in_the_fight_or_after_it(card):
    pack = [fighter(name, "Foes", (x, 5), **WOLF) for x, name in enumerate(("Grey", "Dun"))]
    table = Table(*pack, fighter("Ada", "Party", (2, 5))).do(SetState(who=1, state="dying"))
    assert "no hands" in table.refused("Grey", card, "Dun").reason
    assert legal(table.scene, Play(actor=2, card=card, target=1))
    table.do(SetState(who=2, state="surrendered"), dice=[MISS])
    assert table["Dun"].status == "dead" and all(each.occasion != "stabilise" for each in table.all("check_rolled"))


def test_a_fight_on_cards_stored_before_these_rules_keeps_its_own():
    stored = core_pack().model_dump_json().replace(',"spells":true', "").replace('"needs_hands":true,', "")
    pack = Pack.model_validate_json(stored)
    table = shielded(pack, stats=SLOW).play("Mage", "firebolt", "Ward", dice=[1, TORSO, *[FLESH, 1] * 3])
    assert table["Ward"].wounds and not table["Guard"].wounds
    assert Matchup(table.scene, table["Mage"], table["Ward"]).struck_by("firebolt") is table["Ward"]

    wolves = [fighter(name, "Foes", (x, 5), **WOLF) for x, name in enumerate(("Grey", "Dun"))]
    table = Table(*wolves, fighter("Ada", "Party", (2, 5)), pack=pack).do(SetState(who=1, state="dying"))
    assert legal(table.scene, Play(actor=0, card="stabilise", target=1))
