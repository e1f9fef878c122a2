"""Worked cases that are kept beside the checkout, if there are any."""

import pytest

from rules.content.core import core_pack
from rules.tools.scenario import play_scenario, read_scenario
from tests.support.paths import SHARED

FOLDER = SHARED / "scenarios"
FILES = sorted(FOLDER.glob("*.json"))


@pytest.mark.skipif(not FOLDER.is_dir(), reason="there is no folder of scenarios beside the checkout")
@pytest.mark.parametrize("file", FILES, ids=[file.stem for file in FILES])
def test_a_scenario_gives_its_expected_results(file):
    steps = play_scenario(core_pack(), read_scenario(file.read_bytes()))
    assert steps
    assert {number: step.failures for number, step in enumerate(steps, 1) if step.failures} == {}
