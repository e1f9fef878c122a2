"""Scenario files: a fight with fixed dice and its expected results, played through the real resolver."""

import json
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

from pydantic import Field, JsonValue, ValidationError

from rules.combat.aim_names import aim_named
from rules.combat.aims import aim_at
from rules.content.faults import describe, faults_of
from rules.content.pack import Pack
from rules.content.preset import Area, Doors
from rules.content.references import has_object_body, lack_faults, missing
from rules.content.sheet import Sheet
from rules.model.commands import DEFEND, DEFEND_ALLY, FIRST_AID, LEAD, MOVE, NO_SIDE, Add, Begin, Play, Redraw, Start
from rules.model.events import AttackRolled, Event
from rules.model.scene import Scene
from rules.model.settings import TableSettings
from rules.model.state import Combatant, Encounter
from rules.resolver import resolve, start
from rules.util.dice import OutOfDice, ScriptedDice
from rules.util.grid import blocks
from rules.util.names import find, fold
from rules.util.refusal import Refusal
from rules.util.syntax import point_at
from rules.util.terms import MAX_COMBATANTS, Data, EliteRank, Fate, Id, Name, Outcome, Role, Stat

MAX_BYTES = 1_000_000
MAX_STEPS = 2000
SIDE = 26  # of the map, in squares
UNLISTED: dict[str, JsonValue] = {"fate": 0, "kit": []}  # facts that are left out while they are empty

Coordinate = Annotated[int, Field(ge=0, lt=SIDE)]


class ScenarioError(Exception):
    """The file cannot be played as it is written."""


class Entrant(Sheet):
    """An `npc` has morale, but its actions are still given as steps. One with a `role` needs no side."""

    side: Name | None = None
    at: tuple[Coordinate, Coordinate]
    npc: bool = False
    elite: EliteRank | None = None
    role: Role | None = None


class Expectation(Data):
    refused: bool = False
    outcomes: list[Outcome] | None = None
    combatants: dict[str, dict[str, JsonValue]] = {}


class ScriptedStep(Data):
    actor: str
    action: str
    target: str | None = None
    ally: str | None = None
    leads: str | None = None
    aim: str | None = None
    subdue: bool = False
    to: tuple[int, int] | str | None = None
    card: str | None = None
    spell: str | None = None
    weapon: str | None = None
    stat: Stat | None = None
    difficulty: int = 0
    text: str = ""
    door: int | None = None
    dice: list[Annotated[int, Field(ge=1, le=100)]] | None = None
    expect: Expectation = Expectation()


class Scenario(Data):
    format: Literal[1] = 1
    title: str = "Scenario"
    seed: Annotated[int, Field(ge=0, lt=2**53)] = 0
    ambush: str | None = None
    lethal: bool = True
    fate: Fate = 0
    walls: list[tuple[Coordinate, Coordinate]] = []
    terrain: dict[Id, Area | list[tuple[Coordinate, Coordinate]]] = {}
    rooms: Area = ""
    doors: Doors = []
    combatants: Annotated[list[Entrant], Field(max_length=MAX_COMBATANTS)]
    steps: Annotated[list[ScriptedStep], Field(max_length=MAX_STEPS)]


@dataclass
class Played:
    """One step's result. `failures` lists the expectations that did not hold."""

    scene: Scene
    events: list[Event]
    refusal: str | None
    failures: list[str] = field(default_factory=list)

    @property
    def outcomes(self) -> list[Outcome]:
        return [event.outcome for event in self.events if isinstance(event, AttackRolled)]

    @property
    def combatants(self) -> dict[str, dict[str, Any]]:
        return {who.name: facts(self.scene, who) for who in self.scene.combatants}


def read_scenario(data: bytes) -> Scenario:
    if len(data) > MAX_BYTES:
        raise ScenarioError(f"a scenario can be {MAX_BYTES:,} bytes long. Split it up")
    try:
        text = data.decode("utf-8-sig")
        with suppress(RecursionError):  # which pydantic reports
            json.loads(text, parse_int=str)  # only for the place of a syntax error
        return Scenario.model_validate_json(text)
    except json.JSONDecodeError as error:
        advice = point_at(text, error.lineno, error.colno)
        raise ScenarioError(f"it is not valid JSON: {error.msg.removesuffix(' at')}. {advice}") from None
    except UnicodeDecodeError:
        raise ScenarioError("it is not UTF-8 text. Save it again as UTF-8") from None
    except ValidationError as error:
        raise ScenarioError(describe(faults_of(error))) from None


def facts(scene: Scene, who: Combatant) -> dict[str, Any]:
    body = scene.body(who)
    return {
        "status": who.status,
        "at": list(who.at),
        "speed": body.speed,
        **{name: float(value) for name, value in who.resources.items()},
        "blood": int(blood) if (blood := who.resources["blood"]) % 1 == 0 else blood,
        "bleeding": scene.bleeding(who),
        "flesh_wounds": body.flesh_wounds,
        "injuries": body.injuries,
        "critical": sorted(body.critical),
        "severed": sorted(body.severed | {aim_at(each.location, each.part) for each in who.wounds if each.partial}),
        "wound_effects": sorted(body.effects),
        "conditions": sorted(scene.modifiers(who).conditions),
        "hand": sorted(who.hand),
        **({"fate": who.fate} if who.fate else {}),
        **({"kit": sorted(who.kit)} if who.kit else {}),
    }


def set_up(pack: Pack, scenario: Scenario) -> Encounter:
    settings = TableSettings(order="strict", npcs="manual", lethal=scenario.lethal, fate=scenario.fate)
    encounter, _ = start(Start(title="Scenario", gm=0, seed=scenario.seed, settings=settings))
    encounter = replace(encounter, width=SIDE, height=SIDE, walls=tuple(scenario.walls))
    if len({entrant.name.casefold() for entrant in scenario.combatants}) < len(scenario.combatants):
        raise ScenarioError("combatants: two have the same name. Give each its own")
    encounter = _with_terrain(pack, encounter, scenario)
    try:
        for index, entrant in enumerate(scenario.combatants):
            sheet = Sheet(**{name: getattr(entrant, name) for name in Sheet.model_fields})
            if faults := list(lack_faults(pack, f"combatants[{index}].lacks", sheet.lacks)):
                raise ScenarioError(describe(faults))
            on_no_side = entrant.role is not None or has_object_body(pack, sheet)
            if entrant.side is None and not on_no_side:
                raise ScenarioError(f"combatants[{index}].side: this is missing; add it")
            side, npc = entrant.side or NO_SIDE, entrant.npc or on_no_side
            add = Add(sheet=sheet, side=side, npc=npc, at=entrant.at, elite=entrant.elite, role=entrant.role)
            encounter, _ = resolve(pack, encounter, add)
        return resolve(pack, encounter, Begin(ambush=scenario.ambush, roll_initiative=False))[0]
    except Refusal as refusal:
        raise ScenarioError(f"combatants: {refusal.reason}") from None


def _with_terrain(pack: Pack, encounter: Encounter, scenario: Scenario) -> Encounter:
    unknown = [each for kind in scenario.terrain for each in missing(f"terrain.{kind}", kind, pack.terrain, "terrain")]
    if unknown:
        raise ScenarioError(describe(unknown))
    for kind, squares in scenario.terrain.items():
        text = squares if isinstance(squares, str) else blocks(squares)
        try:
            encounter, _ = resolve(pack, encounter, Redraw(terrain={kind: text}))
        except Refusal as refusal:
            raise ScenarioError(f"terrain.{kind}: {refusal.reason}") from None
    if scenario.rooms or scenario.doors:
        try:
            encounter, _ = resolve(pack, encounter, Redraw(rooms=scenario.rooms, doors=scenario.doors))
        except Refusal as refusal:
            raise ScenarioError(f"rooms and doors: {refusal.reason}") from None
    # Laying the ground is no step, so the dice are those of the same file without it.
    return replace(encounter, seed=scenario.seed)


def play_scenario(pack: Pack, scenario: Scenario) -> list[Played]:
    scene, results = Scene(pack, set_up(pack, scenario)), []
    for number, step in enumerate(scenario.steps, 1):
        dice = None if step.dice is None else ScriptedDice(scene.encounter.seed, step.dice)
        try:
            encounter, events = resolve(pack, scene.encounter, _play_of(scene, step), dice)
            played = Played(Scene(pack, encounter), events, None)
        except Refusal as refusal:
            played = Played(scene, [], refusal.reason)
        except OutOfDice:
            raise ScenarioError(f"step {number} needs more than its {len(step.dice or [])} dice. Add more") from None
        if dice and dice.unused and played.refusal is None:
            raise ScenarioError(f"step {number} leaves {len(dice.unused)} of its dice unused. Take them out")
        played.failures = _failures(played, step.expect)
        scene = played.scene
        results.append(played)
    return results


def _play_of(scene: Scene, step: ScriptedStep) -> Play:
    def named(name: str) -> Combatant:
        return find(name, [(who.name, who) for who in scene.combatants], "combatant")

    action = step.card or step.spell or "" if fold(step.action) in ("play", "cast") else step.action
    target = step.to if isinstance(step.to, str) else step.target or step.ally
    card = _identifier(action)
    if card == "aid" and card not in scene.pack.playable:
        card, target = FIRST_AID, target or step.actor
    elif card == DEFEND and target:
        # A plain Defend may name a foe, or its own player, as its `target`.
        actor, other = named(step.actor), named(target)
        if step.ally or (actor is not other and actor.side == other.side):
            card = DEFEND_ALLY
    elif card == MOVE and step.leads:
        card = LEAD
    return Play(
        actor=named(step.actor).id,
        card=card,
        subdue=step.subdue,
        leads=named(step.leads).id if step.leads else None,
        target=named(target).id if target else None,
        to=step.to if isinstance(step.to, tuple) else None,
        aim=aim_named(scene, [named(target)], step.aim, "place to aim at") if step.aim and target else step.aim,
        weapon=_identifier(step.weapon) if step.weapon else None,
        door=step.door,
        stat=step.stat,
        difficulty=step.difficulty,
        say=step.text,
    )


def _identifier(text: str) -> str:
    return fold(text).replace(" ", "_")


def _failures(played: Played, expect: Expectation) -> list[str]:
    failures = []
    if (played.refusal is not None) != expect.refused:
        failures.append(f"refused: {played.refusal}" if played.refusal else "expected a refusal, but it was allowed")
    if expect.outcomes is not None and expect.outcomes != played.outcomes:
        failures.append(f"outcomes: expected {expect.outcomes}, got {played.outcomes}")
    combatants = {name: UNLISTED | known for name, known in played.combatants.items()}
    for name, wanted in expect.combatants.items():
        for fact, value in wanted.items():
            found = combatants.get(name, {}).get(fact, "no such combatant or fact")
            if fact != "at" and isinstance(value, list):
                value = sorted(value, key=str)
            if found != value:
                failures.append(f"{name}'s {fact}: expected {value}, got {found}")
    return failures
