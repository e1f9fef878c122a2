"""Odds are within two points of what the resolver rolls, or else known to be an estimate."""

import pytest

from rules.content.core import core_pack
from rules.model.commands import Play
from rules.odds.attacks import Matchup, does_damage
from rules.resolver import resolve
from rules.util.dice import Dice
from tests.support.scenes import duel, fighter, house_pack, reserve, rule, weapon

ATTACK = {"do": "attack"}
BURN = {"do": "damage", "dp": 70, "damage": 3}
ON_FOE = {"who": "target"}
THORNS = rule("on_event", {**BURN, "who": "owner"}, event="wound_taken", when={"test": "is_injured"})


def check(passed=(), failed=(), **more):
    return {"do": "check", "stat": "str", "passed": list(passed), "failed": list(failed), **more}


def holding(*effects, rules=(), ada=None, others=()):
    """Bo's turn does not come next, so that nothing but Ada's play can drop him."""
    card = {"target": "enemy", "rules": [rule("on_play", *effects), *rules]}
    pack = house_pack(cards={"trick": card}, conditions={"cursed": {"rules": [THORNS]}})
    return duel(ada, None, reserve("Party"), *others, pack=pack, order="sides").given("Ada", hand=["trick"])


def matchup(table):
    return Matchup(table.scene, table["Ada"], table["Bo"])


class EvenDice(Dice):
    """Over many trials, the nth die of each is spread evenly, so that few trials give close frequencies."""

    STRIDES = tuple(prime**0.5 for prime in (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43))

    def __init__(self, trial):
        super().__init__(trial)
        self.faces = (int(trial * stride % 1 * 100) + 1 for stride in self.STRIDES)

    def d100(self):
        return next(self.faces)


def rolled(table, trials=800):
    play, counts = Play(actor=0, card="trick", target=1), [0, 0, 0]
    for trial in range(trials):
        bo = resolve(table.pack, table.encounter, play, EvenDice(trial))[0].combatants[1]
        for index, happened in enumerate((bo.wounds, any(w.severity != "minor" for w in bo.wounds), not bo.standing)):
            counts[index] += bool(happened)
    return [count / trials for count in counts]


@pytest.mark.parametrize("inspired", [False, True], ids=["plain", "inspired"])
@pytest.mark.parametrize(
    "effect",
    [
        check([{**ATTACK, "hit": 20}], [{**ATTACK, "hit": -10}]),
        check([check([BURN], [ATTACK], **ON_FOE)], [{**ATTACK, "damage": 1.5}], difficulty=20),
    ],
    ids=["a blow either way", "a check within a check"],
)
def test_blows_behind_checks_are_worked_out(effect, inspired):
    table = holding(effect).given("Ada", condition="inspiration" if inspired else None).given("Bo", pain=8)
    assert not matchup(table).is_estimate("trick")
    assert list(matchup(table).odds("trick")) == pytest.approx(rolled(table), abs=0.02)


def test_a_check_uses_up_inspiration_before_the_blow():
    table = holding(check([ATTACK])).given("Ada", condition="inspiration")
    assert matchup(table).odds("trick").hit == pytest.approx(0.59 * 0.49)


@pytest.mark.parametrize(
    "effects",
    [
        [{**ATTACK, "attacks": 2}],
        [{"do": "repeat", "times": 4, "effects": [check([ATTACK, BURN], [ATTACK])]}],
        [{**ATTACK, "bonus_speed": 8}],
        [{**ATTACK, "on_hit": [BURN]}],
        [{**ATTACK, "on_hit": [{"do": "change_resource", "resource": "pain", "amount": 5, **ON_FOE}]}],
        [ATTACK, {"do": "add_condition", "condition": "incapacitated", **ON_FOE}],
        [{"do": "add_condition", "condition": "focused"}, ATTACK],
        [check([{"do": "add_condition", "condition": "off_balance", **ON_FOE}]), ATTACK],
        [{"do": "push"}, ATTACK],
        [ATTACK, {"do": "if", "when": {"test": "is_injured", **ON_FOE}, "then": [BURN]}],
    ],
)
def test_what_is_not_followed_makes_an_estimate(effects):
    table = holding(*effects)
    assert matchup(table).is_estimate("trick")
    assert not matchup(table).is_estimate("attack")
    assert all(0 <= chance <= 1 for chance in matchup(table).odds("trick"))


def test_a_blow_as_the_card_resolves_makes_an_estimate():
    assert matchup(holding(ATTACK, rules=[rule("on_resolve", BURN)])).is_estimate("trick")


def test_a_rule_that_answers_a_wound_with_another_makes_an_estimate():
    assert matchup(holding(ATTACK).given("Bo", condition="cursed")).is_estimate("attack")


def test_a_riposte_matters_once_it_can_be_answered():
    table = holding(ATTACK).given("Bo", condition="poised")
    assert not matchup(table).is_estimate("attack")
    assert matchup(table.given("Ada", condition="poised")).is_estimate("attack")


def test_a_free_attack_on_the_way_in_makes_an_estimate():
    quick = fighter("Di", "Foes", (4, 5), stats={"agl": 100})
    assert matchup(duel({"stats": {"agl": 10}}, {"at": (9, 5)}, quick)).is_estimate("attack")
    assert not matchup(duel({"stats": {"agl": 10}}, None, quick)).is_estimate("attack")


@pytest.mark.parametrize("condition", [None, "inspiration", "focused", "poised"])
def test_of_the_core_cards_and_spells_only_a_double_shot_is_an_estimate(condition):
    pack = core_pack()
    table = duel({"weapon": weapon(speed=3)}, {"at": (7, 5)}).given("Ada", hand=["retch"], condition=condition)
    table.given("Bo", hand=["watchful"], condition="inspiration", morale=5)
    striking = [name for name, card in pack.playable.items() if does_damage(card)]
    assert [name for name in striking if matchup(table).is_estimate(name)] == ["double_shot"]
