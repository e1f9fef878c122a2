"""`fleshwound simulate`."""

import json

import pytest

from bot.cli import main
from tests.support.paths import EXAMPLES


@pytest.fixture
def run(capsys):
    def run(*arguments):
        return main(["simulate", "--fights", "12", *map(str, arguments)]), *capsys.readouterr()

    return run


def names(output):
    return [who["name"] for who in json.loads(output)["combatants"]]


def test_with_no_encounter_or_party_it_plays_the_first_of_each(run):
    status, output, progress = run()
    assert status == 0 and "12 of 12 fights" in progress
    assert output.startswith("12 simulated fights: Toll Road") and "Won by Party" in output and "\nDara " in output


def test_a_seed_gives_the_same_result_and_another_seed_another(run):
    first, again, other = (json.loads(run("wolf pack", "--json", "--seed", seed)[1]) for seed in (1, 1, 2))
    assert first == again and first["combatants"] != other["combatants"]
    assert sum(each["value"] for each in (*first["wins"].values(), first["draws"])) == pytest.approx(1)


def test_a_party_comes_from_names_and_files_under_house_rules(run):
    sheet = EXAMPLES / "character.json"
    _, output, _ = run("--json", "--pack", EXAMPLES / "long_winter.toml", "--party", "EDDA, falk", sheet)
    assert names(output)[:3] == ["Edda", "Falk", json.loads(sheet.read_text())["name"]]


def test_in_a_scenario_a_master_beats_a_novice(run, tmp_path):
    duel = tmp_path / "duel.json"
    master = {"name": "Master", "side": "North", "at": [0, 0], "stats": {"mws": 99, "agl": 80, "str": 80}}
    novice = {"name": "Novice", "side": "South", "at": [1, 0], "stats": {"mws": 5, "agl": 5}}
    duel.write_text(json.dumps({"title": "Duel", "combatants": [master, novice], "steps": []}))
    found = json.loads(run(duel, "--json")[1])
    assert found["title"] == "Duel" and found["wins"]["North"]["low"] > found["wins"]["South"]["high"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--fights", "9999999"], "1 to 100,000"),
        (["--fights", "0"], "1 to 100,000"),
        (["dragon"], "Choose from: Toll Road"),
        (["--party", "Nobody"], "Choose from: Ada"),
        (["missing.json"], "missing.json: cannot read it"),
        (["--party", "missing.csv"], "missing.csv: cannot read it"),
        (["duel.json", "--party", "Ada"], "Leave out --party"),
        ([EXAMPLES / "roster.csv"], "roster.csv: "),
        (["--pack", EXAMPLES / "roster.csv"], "roster.csv: "),
    ],
)
def test_bad_input_is_told_its_cause(run, arguments, cause):
    status, output, problem = run(*arguments)
    assert (status, output) == (1, "") and cause in problem
