"""The core pack: everything in it is played, and does what its text says."""

import pytest

from rules.content.core import core_pack
from rules.content.references import has_object_body
from rules.model.commands import Add, Begin, Resume, Start
from rules.model.settings import TableSettings
from rules.resolver import resolve, start
from rules.util.grid import parse_square, parse_squares
from tests.support.scenes import FLESH, HIT, INJURY, MISS, TORSO, duel, weapon

PACK = core_pack()
PASS, FAIL = HIT, MISS
SHEETS = PACK.characters | PACK.creatures
SCRATCH = [FLESH, 1]
LANDS = [HIT, TORSO, *SCRATCH]

# From a skill of 50, and a weapon with damage 3 and two damage rolls: needed, damage, damage rolls, location.
ATTACKS = {
    "all_out_attack": (65, 5, 2, "torso"),
    "charge": (50, 4, 2, "torso"),
    "feint": (50, 3, 2, "torso"),
    "flurry": (50, 1, 3, "torso"),
    "hamstring": (40, 4, 2, "right_leg"),
    "heartseeker": (40, 5, 2, "torso"),
    "heavy_blow": (40, 6, 2, "torso"),
    "high_strike": (40, 3, 1, "head"),
    "lunge": (50, 5, 2, "torso"),
    "measured_strike": (65, 2, 2, "torso"),
    "snap_shot": (20, 3, 2, "torso"),
    "spite": (60, 6, 2, "torso"),  # the pain that it needs takes 5 off
    "sweep": (35, 3, 2, "torso"),
    "wrist_cut": (45, 3, 2, "right_arm"),
}
# The dice, whom it is played on, and the conditions that they are left with.
AFFLICTIONS = {
    "dirty_trick": ([FAIL], "Bo", ["blinded"]),
    "haymaker": (LANDS, "Bo", ["off_balance"]),
    "envenom": (LANDS, "Bo", ["poison"]),
    "focus": ([], "Ada", ["focused"]),
    "gather_strength": ([], "Ada", ["coiled"]),
    "harrying_shot": (LANDS, "Bo", ["fatigue"]),
    "rally": ([], "Ada", ["inspiration"]),
    "ringing_blow": ([*LANDS, FAIL], "Bo", ["stun"]),
    "riposte": ([], "Ada", ["poised"]),
    "second_wind": ([], "Ada", ["rush"]),
    "trip": ([PASS], "Bo", ["off_balance"]),
    "war_cry": ([PASS], "Bo", ["fright"]),
}
OTHERS = {"hip_throw", "brace", "cover", "double_shot", "grit_teeth", "shield_bash", "shove", "slip_away", "watchful"}
# Whom it is cast on, its damage rolls, any further dice, and the conditions that it leaves.
SPELLS = {
    "beguile": ("Bo", 0, [], ["charmed"]),
    "binding_word": ("Bo", 0, [], ["paralysis"]),
    "blessing": ("Ada", 0, [], ["inspiration"]),
    "dread": ("Bo", 0, [], ["fright"]),
    "firebolt": ("Bo", 3, [], []),
    "frost_burst": ("Bo", 2, [], ["fatigue"]),
    "mend": ("Ada", 0, [], []),
    "quicken": ("Ada", 0, [], ["rush"]),
    "searing_light": ("Bo", 2, [FAIL], ["blinded"]),
    "thunderclap": ("Bo", 1, [], ["stun"]),
    "venom_thorns": ("Bo", 2, [], ["poison"]),
}


def holding(card, *more, bo=None, **numbers):
    mode = "ranged" if card.endswith("_shot") else "other" if card in ("haymaker", "hip_throw") else "thrust"
    ada = {"weapon": weapon(mode=mode, **numbers), "shield": "buckler"}
    return duel(ada, bo).given("Ada", hand=[card, *more])


def test_no_technique_or_spell_is_left_out_of_these_tests_or_off_every_sheet():
    techniques = {name for name, card in PACK.cards.items() if not {"innate", "involuntary"} & set(card.tags)}
    assert techniques == {*ATTACKS, *AFFLICTIONS, *OTHERS} == {name for s in SHEETS.values() for name in s.deck}
    assert set(PACK.spells) == {*SPELLS, "kindle"}  # which is for a player's own sheet
    assert set(SPELLS) <= {name for sheet in SHEETS.values() for name in sheet.spells}


@pytest.mark.parametrize("card", ATTACKS)
def test_an_attack_card_has_its_numbers(card):
    needed, damage, rolls, location = ATTACKS[card]
    table = holding(card, damage=3, speed=2).given("Ada", pain=3 * (card == "spite"))
    table.play("Ada", card, "Bo", [HIT, *[TORSO] * (not PACK.cards[card].attack.aim), *SCRATCH * rolls])
    assert (table.one("attack_rolled").needed, table.one("attack_rolled").location) == (needed, location)
    assert [roll.damage for roll in table.all("damage_rolled")] == [damage] * rolls


@pytest.mark.parametrize("card", AFFLICTIONS)
def test_a_card_leaves_its_condition(card):
    dice, target, conditions = AFFLICTIONS[card]
    assert holding(card).play("Ada", card, target, dice).facts(target, "conditions") == conditions


@pytest.mark.parametrize(("card", "guard"), [("brace", 20), ("cover", 15)])
def test_a_guard_card_adds_to_the_buckler(card, guard):
    table = holding(card).play("Ada", card).passes().play("Bo", "attack", "Ada", [MISS, TORSO])
    assert table.one("attack_rolled").guard == guard


def test_watchful_guards_while_held_and_draws_when_played():
    assert duel().given("Bo", hand=["watchful"]).attack(MISS, TORSO).one("attack_rolled").guard == 5
    table = holding("watchful")
    table["Ada"].draw = ("feint", "lunge")
    assert table.play("Ada", "watchful").facts("Ada", "hand") == ["feint", "lunge"]


@pytest.mark.parametrize(("card", "left"), [("grit_teeth", 0), ("rally", 1), ("second_wind", 1)])
def test_a_card_takes_duds_out_of_the_game(card, left):
    ada = holding(card, "wince", "wince").play("Ada", card)["Ada"]
    assert (ada.hand + ada.draw + ada.discards).count("wince") == left


def test_a_feint_passes_guard_and_a_double_shot_rolls_twice():
    table = holding("feint", bo={"shield": "tower_shield"}).play("Ada", "feint", "Bo", [MISS, TORSO])
    assert table.one("attack_rolled").needed == 50
    table = holding("double_shot").play("Ada", "double_shot", "Bo", [MISS, TORSO] * 2)
    assert [shot.needed for shot in table.all("attack_rolled")] == [25, 25]


@pytest.mark.parametrize(
    ("card", "dice", "to", "wounds"), [("shove", [], 8, 0), ("shield_bash", [TORSO, *SCRATCH], 7, 1)]
)
def test_a_card_drives_a_foe_back(card, dice, to, wounds):
    table = holding(card).play("Ada", card, "Bo", [PASS, *dice])
    assert (table["Bo"].at, len(table["Bo"].wounds), table.up) == ((to, 5), wounds, ["Ada"])


def test_a_hip_throw_wounds_and_unbalances():
    table = holding("hip_throw").play("Ada", "hip_throw", "Bo", [PASS, TORSO, *SCRATCH])
    assert (len(table["Bo"].wounds), table.facts("Bo", "conditions")) == (1, ["off_balance"])


def test_mend_stops_bleeding_and_eases_pain():
    table = duel({"caster": "arcane", "spells": ["mend"]}).given("Ada", ("torso", "chest", "inhibited", "deep_wound"))
    assert table.given("Ada", pain=2.5).play("Ada", "mend", dice=[PASS]).facts("Ada", "bleeding", "pain") == (0, 0.5)


def test_slipping_away_draws_no_free_attack():
    table = holding("slip_away", bo={"stats": {"agl": 100}}).play("Ada", "slip_away", to=(2, 5))
    assert (table["Ada"].at, table.all("attack_rolled")) == ((2, 5), [])


@pytest.mark.parametrize(("card", "needed", "dp"), [("focus", 65, 60), ("gather_strength", 50, 66)])
def test_a_preparation_helps_one_attack(card, needed, dp):
    table = holding(card).play("Ada", card).attack(HIT, TORSO, 99, 1)
    assert (table.one("attack_rolled").needed, table.one("damage_rolled").dp) == (needed, dp)
    assert table.facts("Ada", "conditions") == []


def test_a_riposte_answers_one_miss():
    table = holding("riposte", bo={"weapon": weapon(attacks=2)}).play("Ada", "riposte").passes()
    table.play("Bo", "attack", "Ada", [MISS, TORSO, *LANDS, MISS, TORSO])
    assert [table.encounter.combatants[blow.who].name for blow in table.all("attack_rolled")] == ["Bo", "Ada", "Bo"]


def test_an_all_out_attack_exposes_until_the_next_turn():
    table = holding("all_out_attack").play("Ada", "all_out_attack", "Bo", [MISS, TORSO])
    assert table.play("Bo", "attack", "Ada", [MISS, TORSO]).one("attack_rolled").needed == 60
    assert table.facts("Ada", "conditions") == []


@pytest.mark.parametrize("spell", SPELLS)
def test_a_spell_does_what_it_says(spell):
    target, rolls, more, conditions = SPELLS[spell]
    dice = [PASS, *[FAIL] * (target == "Bo"), *[TORSO] * bool(rolls), *SCRATCH * rolls, *more]
    table = duel({"caster": "arcane", "spells": [spell]}, {"at": (8, 5)}).play("Ada", spell, target, dice)
    assert [event.condition for event in table.all("condition_gained")] == conditions
    assert (len(table["Bo"].wounds), table.facts("Ada", "trauma")) == (rolls, PACK.spells[spell].strain)


def test_kindle_sets_fire_under_a_foe_and_all_round_them():
    table = duel({"caster": "arcane", "spells": ["kindle"]}, {"at": (8, 5)})
    table.play("Ada", "kindle", "Bo", [PASS, FAIL, TORSO, *SCRATCH])  # he burns as his turn starts
    assert set(table.scene.laid["fire"]) == set(parse_squares("H5:J7")) and len(table["Bo"].wounds) == 1


@pytest.mark.parametrize("name", PACK.weapons)
def test_a_weapon_wounds_at_its_full_range(name):
    arm = PACK.weapons[name]
    table = duel({"weapon": name, "at": (0, 5)}, {"at": (arm.range, 5)})
    table.attack(*[HIT, TORSO, *[99, 1] * arm.speed] * arm.attacks)
    assert (table["Ada"].at, len(table["Bo"].wounds)) == ((0, 5), arm.speed * arm.attacks)


def test_a_torn_wing_halves_a_wyverns_speed():
    table = duel({"weapon": weapon(damage=4)}, SHEETS["wyvern"].model_dump(exclude={"name", "armour"}))
    table.attack(HIT, INJURY, 100, aim="left_wing")
    assert table.facts("Bo", "wound_effects", "speed") == (["torn_wing"], 4)


def fought(foes, seed=1, **ground):
    """Four ready-made characters meet these foes, and all fight by their tactics. Gives the end, and every event."""
    encounter, events = start(Start(title="Trial", gm=1, seed=seed, settings=TableSettings()))
    for name, value in ground.items():
        setattr(encounter, name, value)
    party = [Add(sheet=SHEETS[name], side="Party", npc=True) for name in ("ada", "bram", "cato", "dara")]
    for command in [*party, *foes, Begin(), *[Resume()] * 20]:
        if encounter.phase != "ended":
            encounter, more = resolve(PACK, encounter, command)
            events = [*events, *more]
    return encounter, events


@pytest.mark.parametrize(
    "name", [key for key in PACK.creatures if key != "villager" and not has_object_body(PACK, SHEETS[key])]
)
def test_a_band_of_each_creature_draws_blood(name):
    encounter, _ = fought([Add(sheet=SHEETS[name], side="Foes", npc=True, count=6)])
    assert any(wound.by >= 4 for who in encounter.combatants[:4] for wound in who.wounds)


@pytest.mark.parametrize("name", [name for name, preset in PACK.encounters.items() if not preset.goals])
def test_an_encounter_is_fought_to_its_end(name):
    preset = PACK.encounters[name]
    foes = [
        Add(sheet=SHEETS[each.creature], side=each.side, npc=True, count=each.count, at=parse_square(each.at or ""))
        for each in preset.groups
    ]
    walls = tuple(parse_squares(preset.walls))
    encounter, _ = fought(foes, width=preset.width, height=preset.height, walls=walls)
    assert encounter.phase == "ended"
    assert not set(walls) & set(parse_squares("C2:F9"))  # where the party musters
