"""Sets a scene at the table and plays it through the resolver with scripted dice."""

from dataclasses import replace
from functools import cache

import pytest

from rules.content.core import core_pack
from rules.content.pack import Pack
from rules.content.sheet import Sheet
from rules.model.commands import Add, Begin, Play, Start
from rules.model.marks import Applied, Wound
from rules.model.scene import Scene
from rules.model.settings import TableSettings
from rules.resolver import resolve, start
from rules.tools.house_rules import overlay
from rules.tools.scenario import facts
from rules.util.dice import ScriptedDice
from rules.util.refusal import Refusal
from tests.support.paths import EXAMPLES

# To-hit rolls, location rolls, and damage rolls for the test weapon: INJURY has no degrees, and CRITICAL has five.
HIT, MISS = 1, 100
HEAD, RIGHT_ARM, LEFT_ARM, TORSO, RIGHT_LEG, LEFT_LEG = 1, 11, 21, 31, 71, 86
FLESH, INJURY, CRITICAL = 60, 59, 10


def weapon(**changes):
    return {"dp": 60, "damage": 0, **changes}


def fighter(name, side, at, npc=False, **sheet):
    """Every stat is 50, and the weapon makes one damage roll."""
    return Add(sheet=Sheet(name=name, **{"weapon": weapon(), **sheet}), side=side, at=at, npc=npc)


def rule(trigger, *effects, **more):
    return {"trigger": trigger, "effects": list(effects), **more}


@cache
def release_2_rules():
    """The core pack under examples/rules-0.2.toml, which has the numbers of the rulebook's sections 1 to 14."""
    return overlay(core_pack(), (EXAMPLES / "rules-0.2.toml").read_bytes())


def house_pack(**sections):
    """The core pack with more entries, each named after its id."""
    pack = {name: getattr(core_pack(), name) for name in Pack.model_fields}
    for section, entries in sections.items():
        pack[section] = pack[section] | {name: {"name": name, **entry} for name, entry in entries.items()}
    return Pack(**pack)


class Table:
    """Turns go in the order of joining, unless `initiative` is on. `events` holds those of the latest step."""

    def __init__(
        self,
        *fighters,
        pack=None,
        order="strict",
        npcs="auto",
        ambush=None,
        initiative=False,
        walls=(),
        seed=1,
        dice=(),
    ):
        self.pack = pack or core_pack()
        encounter, _ = start(Start(title="Scene", gm=1, seed=seed, settings=TableSettings(order=order, npcs=npcs)))
        self.encounter = replace(encounter, width=20, height=20, walls=tuple(walls))
        for each in fighters:
            self.do(each)
        self.do(Begin(ambush=ambush, roll_initiative=initiative), dice)

    def __getitem__(self, name):
        return next(who for who in self.encounter.combatants if who.name == name)

    @property
    def scene(self):
        return Scene(self.pack, self.encounter)

    @property
    def up(self):
        """Whose turns are open."""
        return [self.encounter.combatants[turn.who].name for turn in self.encounter.turns]

    def do(self, command, dice=()):
        """The step must use exactly these d100s."""
        scripted = ScriptedDice(self.encounter.seed, dice)
        self.encounter, self.events = resolve(self.pack, self.encounter, command, scripted)
        assert not scripted.unused, f"dice left over: {list(scripted.unused)}"
        return self

    def play(self, name, card, target=None, dice=(), **options):
        return self.do(
            Play(actor=self[name].id, card=card, target=self[target].id if target else None, **options), dice
        )

    def attack(self, *dice, **options):
        """Ada attacks Bo."""
        return self.play("Ada", "attack", "Bo", dice, **options)

    def passes(self, count=1, dice=()):
        """Whoever is up passes. The dice are for the last pass."""
        for left in reversed(range(count)):
            self.play(self.up[0], "pass", dice=() if left else dice)
        return self

    def refused(self, *play, **options):
        before = self.encounter.copy()
        with pytest.raises(Refusal) as caught:
            self.play(*play, **options)
        assert self.encounter == before
        return caught.value

    def given(self, name, *wounds, hand=None, condition=None, **resources):
        """How things stand already. A wound is (location, part, severity) and perhaps an effect, and brings no pain."""
        who = self[name]
        who.wounds += tuple(Wound(*wound) for wound in wounds)
        who.resources.update(resources)
        if hand is not None:
            who.hand = tuple(hand)
        if condition:
            who.applied += (Applied(condition),)
        return self

    def facts(self, name, *keys):
        found = facts(self.scene, self[name])
        return found[keys[0]] if len(keys) == 1 else tuple(found[key] for key in keys)

    def all(self, kind):
        return [event for event in self.events if event.kind == kind]

    def one(self, kind):
        (event,) = self.all(kind)
        return event


def duel(ada=None, bo=None, *others, **options):
    """Ada, who is up, stands next to Bo."""
    return Table(
        fighter("Ada", "Party", **{"at": (5, 5), **(ada or {})}),
        fighter("Bo", "Foes", **{"at": (6, 5), **(bo or {})}),
        *others,
        **options,
    )


def reserve(side="Foes", name="Cy"):
    """Someone far off, who keeps the fight going when an ally falls."""
    return fighter(name, side, (19, 19))
