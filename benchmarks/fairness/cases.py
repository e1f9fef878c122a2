"""Fights at the stated limits, and all that their members can ask of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from bot.framework.messages import ids
from bot.framework.messages.codecs import QUEUED
from bot.framework.messages.ids import id_of
from rules.content.core import core_pack
from rules.content.pack import Pack
from rules.content.preset import Group, PlannedCue, PlannedGoal, Preset
from rules.content.sheet import Sheet, Weapon
from rules.model.marks import FloorPlan
from rules.model.saved import SavedEncounter
from rules.session.session import Session
from rules.tools.house_rules import overlay
from rules.util.terms import MAX_CUES, MAX_MAP_SIDE, MAX_PROSE
from rules.util.walls import MAX_DOORS, MAX_SEGMENTS, UNIT, Door, packed

SIDE = 30  # combatants
FAR_BOW = Weapon(name="Far Bow", dp=55, damage=3, hands=2, mode="ranged", range=MAX_MAP_SIDE)
FLAIL = Weapon(name="Flail", dp=1, damage=0, speed=10, attacks=10, range=MAX_MAP_SIDE)
Request = tuple[str, dict[str, str], str | None]  # a command or a control's id, its options, and the one being typed


@dataclass(frozen=True)
class Case:
    about: str
    preset: Preset
    rules: str = ""

    @property
    def pack(self) -> Pack:
        return overlay(core_pack(), self.rules.encode()) if self.rules else core_pack()


def _armies(ours: Sheet, theirs: Sheet, **rest: object) -> Preset:
    """One place is left for a player."""
    groups = [
        Group(creature=ours, count=SIDE - 1, side="Party", at="C13"),
        Group(creature=theirs, count=SIDE, at="X13"),
    ]
    return Preset.model_validate(
        {"name": "Worst", "width": MAX_MAP_SIDE, "height": MAX_MAP_SIDE, "muster": "E13", "groups": groups, **rest}
    )


def _among_walls(preset: Preset) -> SavedEncounter:
    """Scatter walls so short that most lines pass them, and each must be checked. Four rows of doors cross the map."""
    dice, segments = Random(1), []
    for _ in range(MAX_SEGMENTS):
        x, y = (dice.randrange(UNIT, (MAX_MAP_SIDE - 1) * UNIT) for _ in "xy")
        segments.append((x, y, x + dice.randrange(UNIT // 50), y + dice.randrange(UNIT // 50)))
    places = [((n % 4 + 1) * 10 * UNIT, n // 4 * UNIT) for n in range(MAX_DOORS)]
    doors = tuple(Door(n, (x, y, x, y + UNIT)) for n, (x, y) in enumerate(places, 1))
    return SavedEncounter(**dict(preset), plan=FloorPlan(packed(segments), doors))


def _innate(name: str, effect: str, target: str = "enemy") -> str:
    rules = f'[{{ trigger = "on_play", effects = [{effect}] }}]'
    return f'cards.{name} = {{ name = "{name}", tags = ["innate"], target = "{target}", rules = {rules} }}\n'


def cases() -> dict[str, Case]:
    pack = core_pack()
    dara, edda, bandit = pack.characters["dara"], pack.characters["edda"], pack.creatures["bandit"]
    far = edda.model_copy(update={"speed": MAX_MAP_SIDE, "weapon": FAR_BOW, "spells": list(pack.spells)[:10]})
    flailing = bandit.model_copy(update={"weapon": FLAIL})
    nested = '{ do = "add_guard", amount = 1 }'
    for _ in range(5):
        nested = f'{{ do = "check", stat = "mnd", who = "allies", passed = [{nested}] }}'
    squares = [f"{chr(65 + x)}{y + 1}" for x in range(5, 21) for y in range(MAX_MAP_SIDE)]
    kinds = ["wall", "rough", "fire", "water", "dark", "cover", "fire"]
    terrain = {kind: " ".join(squares[start :: len(kinds)]) for start, kind in enumerate(kinds)}
    goals = [
        PlannedGoal(side=side, when=f"all {side} reach {at}") for side, at in (("Party", "W1:Z26"), ("Foes", "A1:D26"))
    ]
    cues = [PlannedCue(when=f"Foes reaches A1:B{n % 26 + 1}", narrate="*" * MAX_PROSE) for n in range(MAX_CUES)]
    wall = f"M1:M{MAX_MAP_SIDE}"
    return {
        "wall": Case("30 Dara against 30 Edda, with a wall between", _armies(dara, edda, walls=wall)),
        "far": Case(f"The same, with speed and range {MAX_MAP_SIDE} and ten spells", _armies(far, far, walls=wall)),
        "ground": Case(
            "Those sheets on chequered terrain, with goals and 40 cues",
            _armies(far, far, terrain=terrain, goals=goals, cues=cues),
        ),
        "rooms": Case(
            "Those sheets on 52 by 52, among 5,000 thin walls and 200 doors", _among_walls(_armies(far, far))
        ),
        "flails": Case("60 weapons of 10 attacks and 10 damage rolls", _armies(flailing, flailing)),
        "nested": Case(
            "An innate card that nests a check of all allies five deep",
            _armies(bandit, bandit),
            _innate("chorus", nested, "none"),
        ),
        "innate": Case(
            "900 innate attacks",
            _armies(bandit, bandit),
            "".join(_innate(f"a{n}", '{ do = "attack" }') for n in range(900)),
        ),
    }


def requests(session: Session) -> Iterator[Request]:
    """All the looking that the GM can do as things stand, and then whatever takes the fight on."""
    encounter = session.encounter
    yield from (("status", {}, None), ("map", {}, None), ("gm see", {}, None), ("encounter log", {}, None))
    yield from (("encounter log", {"format": "json"}, None), (id_of(ids.Why(session.id, session.step)), {}, None))
    yield "gm narrate", {"text": "x", "when": ""}, "when"
    if encounter.phase != "running":
        return
    if encounter.paused:
        yield "encounter resume", {}, None
        return
    turn = encounter.turns[0]
    who = encounter.combatants[turn.who]
    actor, foe = {"as": who.name}, session.scene.enemies(who)[-1].name
    for command, option in (
        ("attack", "target"),
        ("move", "to"),
        ("sprint", "to"),
        ("play-card", "card"),
        ("orders queue", "action"),
    ):
        yield command, {**actor, option: ""}, option
    yield from (("odds", {**actor, "target": foe}, None), ("hand", actor, None), ("map", actor, None))
    for control in (ids.Attack, ids.Move, ids.Cards):
        yield id_of(control(session.id, turn.id, turn.id)), {}, None
    yield id_of(ids.NewOrder(session.id, who.id, QUEUED)), {}, None
    yield "attack", {**actor, "target": foe}, None
    yield "encounter skip", {}, None
