"""Worked cases: those in examples/, and those of release 2's rules that are kept beside the checkout, if any are."""

import json

import pytest

from rules.content.core import core_pack
from rules.tools.scenario import ScenarioError, play_scenario, read_scenario
from tests.support.paths import EXAMPLES, SHARED
from tests.support.scenes import release_2_rules

EARLIER = sorted((SHARED / "scenarios").glob("*.json"))
SHIPPED = sorted((EXAMPLES / "scenarios").glob("*.json"))


def failures(pack, file):
    steps = play_scenario(pack, read_scenario(file.read_bytes()))
    assert steps
    return {number: step.failures for number, step in enumerate(steps, 1) if step.failures}


@pytest.mark.skipif(not EARLIER, reason="there is no folder of scenarios beside the checkout")
@pytest.mark.parametrize("file", EARLIER, ids=[file.stem for file in EARLIER])
def test_a_scenario_of_release_2_gives_its_results_under_its_rules(file):
    assert failures(release_2_rules(), file) == {}


@pytest.mark.parametrize("file", SHIPPED, ids=[file.stem for file in SHIPPED])
def test_a_shipped_scenario_gives_its_results(file):
    assert failures(core_pack(), file) == {}


def test_a_misspelt_lack_is_named():
    ghoul = {"name": "Ghoul", "side": "Foes", "at": [0, 0], "lacks": ["blod"]}
    with pytest.raises(ScenarioError, match=r'combatants\[0\].lacks: there is no resource or condition "blod"'):
        play_scenario(core_pack(), read_scenario(json.dumps({"combatants": [ghoul], "steps": []}).encode()))
