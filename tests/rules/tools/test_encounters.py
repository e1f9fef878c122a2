"""Terrain, cues and goals in a pack or a scenario."""

import json

import pytest

from bot.features.characters.sheets.reading import read_sheets
from rules.content.core import core_pack
from rules.model.commands import Start
from rules.resolver import open_encounter
from rules.tools.encounters import rehearsal_faults
from rules.tools.house_rules import check_report, overlay
from rules.tools.scenario import ScenarioError, play_scenario, read_scenario
from rules.util.refusal import Refusal
from tests.support.paths import EXAMPLES

CORE = core_pack()
WINTER = (EXAMPLES / "long_winter.toml").read_bytes()
DEN = '[encounters.den]\ngroups = [{ creature = "ogre", at = "K5" }, { creature = "cart", at = "C3" }]\n'


def cue(does="hold = true", when="round 2"):
    return DEN + f'cues = [{{ when = "{when}", {does} }}]'


def lays(effect):
    return f'cards.sow.rules = [{{ trigger = "on_play", effects = [{effect}] }}]'


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (DEN + 'terrain.watr = "A1"', 'den.terrain.watr: there is no terrain "watr"'),
        (DEN + 'terrain.water = "A1:river"', "den.terrain.water: " + '"A1:river" is not a square'),
        (DEN + 'terrain.water = "A1:A11"', "den.terrain.water: A11 is off the map"),
        (DEN + 'terrain.pit = "K4:K6"', "den.groups[0].at: K5 holds a pit"),
        (DEN + 'terrain.pit = "A1"\nmuster = "A1"', "den.muster: A1 holds a pit"),
        (DEN + 'muster = "A0"', "den.muster: A0 is off the map"),
        (DEN + 'goals = [{ side = "Prty", when = "round 3" }]', 'den.goals[0].side: there is no side "Prty"'),
        (DEN + 'goals = [{ side = "Party", when = "round 1" }]', "den.goals[0].when: the fight would end"),
        (cue(when="soon"), 'den.cues[0].when: "soon" is not a moment'),
        (cue(when="Oger is down"), 'den.cues[0].when: there is no combatant or side "Oger"'),
        (cue(when="all Heroes reach A1"), 'den.cues[0].when: there is no combatant or side "Heroes"'),
        (cue(when="Party reaches Z1"), "den.cues[0].when: Z1 is off the map"),
        (cue(when="Ogre reaches K1:K9"), 'den.cues[0].when: at the start, "Ogre reaches K1:K9" has come already'),
        (cue(when="Party reaches B1:B9") + '\nmuster = "B5"', "has come already"),
        (cue(when="Cart pain 50"), "den.cues[0].when: at the start, Cart has no pain"),
        (cue('narrate = ""'), "den.cues[0]: a cue needs one of"),
        (cue('add = { creature = "wolff" }'), 'den.cues[0].add.creature: there is no creature "wolff"'),
        (cue('add = { creature = "wolf", at = "A1" }') + '\nwalls = "A1"', "den.cues[0].add.at: A1 holds a wall"),
        (cue('add = { creature = "idol", elite = 3 }'), "den.cues[0].add.elite: a bystander or an object"),
        (cue('map = { terrain = { lava = "A1" } }'), "den.cues[0].map.terrain.lava: there is no terrain"),
        (cue('map = { clear = "Z9" }'), "den.cues[0].map.clear: Z9 is off the map"),
        (cue('status = { who = "Ogre", condition = "blind" }'), "den.cues[0].status.condition: there is no condition"),
        (cue('status = { who = "Troll", condition = "blinded" }'), "den.cues[0].status.who: there is no combatant"),
        (
            cue('status = { who = "Ogre", condition = { name = "Blinded", hit = 1 } }'),
            "condition.name: conditions.blinded",
        ),
        (
            cue('status = { who = "Ogre", condition = { name = "Wet", hti = 1 } }'),
            "status.condition.hti: this key is not",
        ),
        (DEN + "cues = [" + '{ when = "round 2", narrate = "So.", hold = true },' * 21 + "]", "These are 42"),
        ('clear = ["terrain.wall"]', "terrain.wall: every map's"),
        ("terrain.wall.impassable = false", "terrain.wall.impassable: nobody can enter"),
        ('terrain.bog.name = "water"', "terrain.bog.name: terrain.water has this name"),
        ("terrain.watr.cost = 3", "did you mean water?"),
        ('terrain.bog.colour = "green"', "terrain.bog.colour: write a colour"),
        (lays('{ do = "lay_terrain", terrain = "bog" }'), "cards.sow.rules[0].effects[0].terrain: there is no terrain"),
        (lays('{ do = "move", leads = true }'), "square"),
        ('characters.ada.body = "thing"', "characters.ada.body: thing is an object's body"),
    ],
)
def test_a_slip_is_refused_with_its_path_and_cause(text, fault):
    with pytest.raises(Refusal) as caught:
        overlay(CORE, text.encode())
    assert fault in caught.value.reason


def test_a_cue_may_count_on_what_another_brings():
    text = """walls = "A1"
    cues = [
      { when = "the Wolf 2 reaches P1", status = { who = "Pack", condition = "blinded", source = "Ada" } },
      { when = "round 2", map = { width = 16, clear = "A1" } },
      { when = "round 3", add = { creature = "wolf", count = 2, side = "Pack", at = "A1" } },
    ]"""
    assert overlay(CORE, (DEN + text).encode()).encounters["den"].cues


def test_the_ready_made_encounters_pass_what_a_new_one_must():
    assert list(rehearsal_faults(CORE.model_copy(update={"encounters": {}}), CORE)) == []


def test_the_examples_cued_encounter_starts():
    pack = overlay(CORE, WINTER)
    encounter, _ = open_encounter(pack, Start(title="Ice", gm=1, seed=1, preset=pack.encounters["last_sledge"]))
    assert (len(encounter.goals), len(encounter.cues), encounter.roster[0].role) == (2, 6, "object")
    assert check_report(WINTER)["sets"]["terrain"]["snowdrift"]["cost"] == 3


def test_an_imported_character_cannot_have_an_objects_body():
    with pytest.raises(Refusal, match="object's body"):
        read_sheets(CORE, "party.csv", b"Name,Body\nUlf,Large Thing\n")


def scenario(terrain, *steps):
    combatants = [
        {"name": "Ada", "side": "Party", "at": [1, 1]},
        {"name": "Bo", "side": "Foes", "at": [9, 9]},
        {"name": "Child", "role": "bystander", "at": [0, 1]},
    ]
    document = {"terrain": terrain, "combatants": combatants, "steps": list(steps)}
    return play_scenario(overlay(CORE, WINTER), read_scenario(json.dumps(document).encode()))


def test_a_scenario_tests_house_terrain_and_leading():
    lead = {"actor": "Ada", "action": "move", "leads": "Child"}
    results = scenario(
        {"snowdrift": "C1:C26", "fire": [[3, 1]]},
        lead | {"to": [3, 0], "expect": {"refused": True}},
        lead | {"to": [2, 1], "expect": {"combatants": {"Child": {"at": [1, 1]}}}},
        {"actor": "Ada", "action": "move", "to": [3, 1], "dice": [31, 50, 50]},
    )
    assert [each.failures for each in results] == [[], [], []]
    assert results[-1].combatants["Ada"]["flesh_wounds"] == {"torso": 1}


@pytest.mark.parametrize(
    ("terrain", "fault"),
    [({"bog": "A1"}, "terrain.bog: there is no"), ({"pit": "B2"}, "B2 is a pit"), ({"pit": "here"}, "terrain.pit: ")],
)
def test_a_scenarios_slip_is_named(terrain, fault):
    with pytest.raises(ScenarioError, match=fault):
        scenario(terrain)
