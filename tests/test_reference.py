"""The generated manual and schemas. That the committed ones are fresh is for `make lint` to say."""

import json
import tomllib

import jsonschema
import pytest

from bot.features.characters.sheets import json_format
from bot.features.help.topics import RULES
from rules.content.core import core_pack
from rules.content.tables import Numbers
from scripts import reference
from scripts.schemas import schemas
from tests.support.paths import ROOT

DUEL = {
    "combatants": [
        {"name": "Ada", "side": "A", "at": [0, 0], "weapon": "rapier"},
        {"name": "Bram", "side": "B", "at": [1, 0]},
    ],
    "steps": [{"actor": "Ada", "action": "attack", "target": "Bram", "expect": {"outcomes": ["miss"]}}],
}


def test_check_fails_for_a_missing_or_stale_file_and_writes_nothing(tmp_path, capsys):
    assert reference.main(["--check"], tmp_path) == 1
    assert not list(tmp_path.iterdir())
    assert reference.main([], tmp_path) == 0
    assert reference.main(["--check"], tmp_path) == 0
    capsys.readouterr()
    (tmp_path / "rules.md").write_text("Roll high.")
    assert reference.main(["--check"], tmp_path) == 1
    assert capsys.readouterr().err == "docs/rules.md is stale. Run `make docs`, and commit the result.\n"


def test_the_rules_show_every_number_that_a_pack_can_change():
    def told(pack):
        return [topic.lines(pack) for topic in RULES.values()]

    core = core_pack()
    usual = told(core)
    for name in Numbers.model_fields.keys() - {"starting_gap"}:  # where sides muster is no rule of play
        value = getattr(core.numbers, name)
        other = "cha" if isinstance(value, str) else not value if isinstance(value, bool) else value + 1
        numbers = core.numbers.model_copy(update={name: other})
        assert told(core.model_copy(update={"numbers": numbers})) != usual, name


@pytest.fixture(scope="module")
def fits():
    validator = jsonschema.Draft202012Validator
    published = schemas()
    for schema in published.values():
        validator.check_schema(schema)
    return lambda name, document: validator(published[name]).is_valid(document)


def test_the_examples_and_the_core_pack_fit_the_schemas(fits):
    assert fits("sheet", json.loads((ROOT / "examples/character.json").read_text("utf-8")))
    assert fits("sheet", json.loads(json_format.write(list(core_pack().characters.values()))))
    assert fits("scenario", DUEL)
    assert fits("pack", {"numbers": {"aimed": -30}})
    for path in (ROOT / "examples/long_winter.toml", *(ROOT / "rules/content/core").glob("*.toml")):
        assert fits("pack", tomllib.loads(path.read_text("utf-8"))), path.name


@pytest.mark.parametrize(
    ("name", "document"),
    [
        ("sheet", {"stats": {"mws": 50}}),
        ("sheet", {"name": "Ada", "stats": {"mws": 500}}),
        ("pack", {"numbers": {"aimd": -30}}),
        ("pack", {"weapons": {"Big Sword": {"dp": 50}}}),
        ("pack", {"cards": {"feint": {"rules": [{"effects": []}]}}}),
        ("scenario", {"combatants": []}),
    ],
)
def test_the_schemas_refuse_a_slip(fits, name, document):
    assert not fits(name, document)
