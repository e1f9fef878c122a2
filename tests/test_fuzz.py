"""Whatever a file holds, its reader gives a result or a clear refusal, and what it accepts can be played.

The long run: python -m tests.test_fuzz --examples 5000 --seed 1
"""

import argparse
import copy
import csv
import io
import json
import random
import tomllib
from collections import Counter

import hypothesis
import pytest
from hypothesis import strategies as st

from bot.features.characters.sheets.reading import read_sheets
from bot.render.events import detail_lines
from bot.render.status import hand_embed, status_pages
from rules.content.core import core_pack
from rules.content.references import has_object_body
from rules.model.commands import Add, Begin, Start
from rules.model.scene import Scene
from rules.resolver import open_encounter, resolve
from rules.session.record import STATE
from rules.tools.house_rules import overlay
from rules.tools.scenario import ScenarioError, play_scenario, read_scenario
from rules.util.refusal import Refusal
from tests.support.paths import EXAMPLES

CORE = core_pack()
CORE_TABLES = CORE.model_dump(mode="json", exclude_none=True)
ODD_VALUES = [
    *(0, 1, -1, 2, 3, 10, 26, 100, 101, -100, 1000, 10**8, 10**30, 0.5, 1e-9, float("inf"), float("nan"), True, None),
    *("", " ", "none", "²", "٣", "1e999", "9" * 5000, "x" * 61, "@everyone", "=1+1", "\0", "\ud800", "\u0301", "a\nb"),
    *("Feint x0", "Feint x²", "A1:Z99", "target", "self", [], [[]], [0, 0], [100, 1], {}, {"name": "x"}, {"": {}}),
]
SCRAPS = [b"", b'"', b",", b";", b"\t", b"\n", b"\r", b"\0", b"\xff", b"\xef\xbb\xbf", b"[" * 2000, b"9" * 5000, b"\\"]


def places(node):
    """Each container with each of its keys, at any depth."""
    for key, child in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        yield node, key
        yield from places(child)


def mutated(document, luck):
    document = copy.deepcopy(document)
    for _ in range(luck.choice([1, 1, 2, 3])):
        if not (everywhere := list(places(document))):
            break
        (node, key), (other, other_key) = luck.choice(everywhere), luck.choice(everywhere)
        alike = [each[at] for each, at in everywhere if type(each[at]) is type(node[key])]
        match luck.randrange(6):
            case 0:
                del node[key]
            case 1 if isinstance(node, dict):
                node[str(other_key)] = copy.deepcopy(other[other_key])
            case 1 | 2:
                node[key] = copy.deepcopy(luck.choice(alike))
            case 3 | 4 if isinstance(node[key], int | float):
                node[key] = luck.choice(ODD_VALUES[:15])
            case _:
                node[key] = copy.deepcopy(luck.choice(ODD_VALUES))
    return document


def as_json(document):
    return json.dumps(document).encode()


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows(row if isinstance(row, list) else [row] for row in rows)
    return text.getvalue().encode(errors="surrogatepass")


def as_toml(document):
    def written(value):
        if isinstance(value, dict):
            return "{" + ", ".join(f"{json.dumps(key)} = {written(each)}" for key, each in value.items()) + "}"
        if isinstance(value, list):
            return "[" + ", ".join(map(written, value)) + "]"
        return repr(value) if isinstance(value, float) else json.dumps(value)

    return "\n".join(f"{json.dumps(key)} = {written(value)}" for key, value in document.items()).encode()


def some_core_rules(luck):
    section = luck.choice(sorted(CORE_TABLES))
    entries = CORE_TABLES[section]
    if isinstance(entries, dict):
        entries = {key: entries[key] for key in luck.sample(sorted(entries), 1)}
    return {section: entries}


@st.composite
def files(draw, example, parse, write, other_document=None):
    """Any bytes, the example with a stretch overwritten, or most often the example with some values changed."""
    luck, original = draw(st.randoms(use_true_random=True)), (EXAMPLES / example).read_bytes()
    match luck.randrange(10):
        case 0:
            return draw(st.binary(max_size=200) | st.text(max_size=100).map(str.encode))
        case 1 | 2:
            at, scrap = luck.randrange(len(original)), draw(st.sampled_from(SCRAPS) | st.binary(max_size=4))
            return original[:at] + scrap + original[at + luck.choice([0, 1, 5, 10_000]) :]
        case 3 | 4 | 5 | 6 if other_document:
            return write(mutated(other_document(luck), luck))
    return write(mutated(parse(original.decode("utf-8-sig")), luck))


def fight(pack, sheets, seed=1):
    """NPCs fight by themselves, so beginning plays it until it ends or idles."""
    encounter, _ = open_encounter(pack, Start(title="Fuzz", gm=1, seed=seed))
    for number, sheet in enumerate(sheets):
        encounter, _ = resolve(pack, encounter, Add(sheet=sheet, side=f"Side {number % 2}", npc=True))
    encounter, events = resolve(pack, encounter, Begin())
    scene = Scene(pack, encounter)
    assert encounter.phase == "ended" or encounter.paused
    assert detail_lines(scene, events)
    assert STATE.validate_json(STATE.dump_json(encounter)) == encounter
    for who in encounter.combatants:
        assert status_pages(scene, who, reveal=True) and hand_embed(scene, who)


def try_sheets(filename, data):
    try:
        sheets = read_sheets(CORE, filename, data).sheets
    except Refusal as refusal:
        return refusal.reason
    fight(CORE, [*sheets[:3], CORE.creatures["bandit"]])


def try_pack(data):
    try:
        pack = overlay(CORE, data)
    except Refusal as refusal:
        return refusal.reason
    sheets = {key: each for key, each in (pack.characters | pack.creatures).items() if not has_object_body(pack, each)}
    changed = [sheet for key, sheet in sheets.items() if sheet != (CORE.characters | CORE.creatures).get(key)]
    others = list(sheets.values())
    cards = {key for key, card in pack.playable.items() if card != CORE.playable.get(key)}
    holders = [sheet for sheet in others if cards & {*sheet.deck, *sheet.spells}]
    fight(pack, [*changed[:1], *holders[:1], *random.Random(data).sample(others, 2)][:3], seed=len(data))
    for key, preset in pack.encounters.items():
        if preset != CORE.encounters.get(key):
            open_encounter(pack, Start(title="Fuzz", gm=1, seed=1, preset=preset))


def try_scenario(data):
    try:
        results = play_scenario(CORE, read_scenario(data))
    except ScenarioError as error:
        return str(error)
    for played in results:
        json.dumps(played.combatants)
        detail_lines(played.scene, played.events, reveal=True)


READERS = {
    "csv": (
        lambda data: try_sheets("roster.csv", data),
        files("roster.csv", lambda text: list(csv.reader(io.StringIO(text))), as_csv),
    ),
    "json": (lambda data: try_sheets("character.json", data), files("character.json", json.loads, as_json)),
    "pack": (try_pack, files("long_winter.toml", tomllib.loads, as_toml, some_core_rules)),
    "scenario": (try_scenario, files("duel.json", json.loads, as_json)),
}


def fuzz(reader, examples, seed):
    """How many files were accepted, and how many refused."""
    (attempt, strategy), outcomes = READERS[reader], Counter()

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=examples,
        deadline=None,
        database=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy)
    def read(data):
        refusal = attempt(data)
        # Encoding it shows that it can be sent or printed.
        assert refusal is None or 10 < len(refusal.encode()) < 8000, refusal
        outcomes["accepted" if refusal is None else "refused"] += 1

    read()
    return outcomes


@pytest.mark.parametrize("reader", READERS)
def test_a_mangled_file_is_read_or_clearly_refused(reader):
    outcomes = fuzz(reader, examples=50, seed=0)
    assert outcomes["accepted"] and outcomes["refused"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m tests.test_fuzz", description="Fuzz the file readers at length.")
    parser.add_argument("readers", nargs="*", default=list(READERS), help=f"any of: {', '.join(READERS)}")
    parser.add_argument("--examples", type=int, default=5000, help="files for each reader")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    for name in arguments.readers:
        print(name, dict(fuzz(name, arguments.examples, arguments.seed)), flush=True)
