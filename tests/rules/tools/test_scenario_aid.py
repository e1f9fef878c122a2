import json

from rules.content.core import core_pack
from rules.tools.scenario import play_scenario, read_scenario


def test_a_scenario_has_kit_fate_a_defender_and_an_elite():
    combatants = [
        {"name": "Ada", "side": "Party", "at": [1, 1], "kit": ["poppy_milk"]},
        {"name": "Di", "side": "Party", "at": [1, 2]},
        {"name": "Bo", "side": "Foes", "at": [2, 1], "npc": True, "elite": 3},
    ]
    steps = [
        {
            "actor": "Ada",
            "action": "play",
            "card": "poppy_milk",
            "expect": {"combatants": {"Ada": {"kit": [], "fate": 1}}},
        },
        {"actor": "Ada", "action": "defend", "ally": "Di"},
        {"actor": "Di", "action": "aid", "expect": {"refused": True}},
        {"actor": "Di", "action": "pass"},
        {
            "actor": "Bo",
            "action": "attack",
            "target": "Di",
            "subdue": True,
            "dice": [30, 50],
            "expect": {"outcomes": ["parried"]},
        },
        {
            "actor": "Bo",
            "action": "push",
            "target": "Ada",
            "dice": [1],
            "expect": {"combatants": {"Ada": {"at": [0, 1]}}},
        },
    ]
    file = json.dumps({"fate": 1, "combatants": combatants, "steps": steps})
    played = play_scenario(core_pack(), read_scenario(file.encode()))
    assert [failure for step in played for failure in step.failures] == []
    assert "kit" not in played[-1].combatants["Ada"]
