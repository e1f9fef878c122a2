from rules.content.core import core_pack
from rules.content.sheet import Sheet
from rules.flow.between_fights import FRESH, carried_out_of, fitted, rested
from rules.model.body import examine
from rules.model.marks import Carried, Wound
from rules.model.state import Combatant

PACK, ADA = core_pack(), Sheet(name="Ada")


def after_a_fight(*wounds, status="standing", **resources):
    return carried_out_of(PACK, Combatant(0, "Ada", "Party", ADA, (0, 0), resources, status=status, wounds=wounds))


def test_bleeding_is_bound_flesh_wounds_go_and_pain_and_trauma_are_halved():
    carried = after_a_fight(
        Wound("torso", "gut", "disabled", "gut_wound", artery=3),
        Wound("left_leg", "thigh", "inhibited", "wounded_leg", artery=3),
        Wound("left_arm", "hand", "missing"),
        Wound("head", "skull", "minor"),
        blood=31,
        pain=7,
        trauma=3,
        morale=4,
    )
    assert [(wound.location, wound.effect) for wound in carried.wounds] == [
        ("torso", None),
        ("left_leg", "wounded_leg"),
        ("left_arm", None),
    ]
    assert carried.resources == {"blood": 31, "pain": 3.5, "trauma": 1.5}
    assert examine(PACK, ADA, carried.wounds).bleeding == 0


def test_a_day_restores_blood_eases_pain_and_heals_the_oldest_injury_on_each_location():
    carried = after_a_fight(
        Wound("left_leg", "thigh", "inhibited", "wounded_leg"),
        Wound("left_leg", "foot", "inhibited", "grazed_leg"),
        Wound("head", "skull", "inhibited"),
        blood=31,
        pain=7,
        trauma=3,
    )
    morning = rested(PACK, carried, 1)
    assert [wound.effect for wound in morning.wounds] == ["grazed_leg"]
    assert morning.resources == {"blood": 41, "pain": 1.5}
    assert rested(PACK, morning, 1) == rested(PACK, carried, 2) == FRESH


def test_a_critical_location_needs_fourteen_days_however_they_are_split():
    carried = after_a_fight(Wound("left_leg", "foot", "inhibited"), Wound("left_leg", "thigh", "broken"))
    nearly = rested(PACK, rested(PACK, carried, 6), 7)
    assert examine(PACK, ADA, nearly.wounds).critical == {"left_leg"}
    assert rested(PACK, nearly, 1) == FRESH


def test_severed_limbs_and_death_are_for_good():
    maimed = rested(PACK, after_a_fight(Wound("left_arm", "hand", "missing", "disabled_arm")), 365)
    assert [(wound.severity, wound.effect) for wound in maimed.wounds] == [("missing", None)]
    assert rested(PACK, after_a_fight(status="dead"), 365).dead


def test_wounds_that_the_body_and_rules_no_longer_have_a_place_for_are_dropped():
    wounds = (Wound("wing", "tip", "inhibited"), Wound("left_leg", "thigh", "inhibited", "cursed"))
    assert fitted(PACK, ADA, Carried(wounds, {"mana": 3, "pain": 1})) == Carried(
        (Wound("left_leg", "thigh", "inhibited"),), {"pain": 1}
    )
