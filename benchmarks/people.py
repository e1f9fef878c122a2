"""A model of the people at a table: when they look in, and what they type."""

from dataclasses import dataclass
from random import Random

import simcord

from rules.ai.tactics import choose
from rules.model.commands import COMMANDED, DEFEND_ALLY, FIRST_AID, MOVE, PASS, SPRINT, Play
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.grid import square_name

HOUR = 3600
DAY = 24 * HOUR
LOOKS_A_DAY = 2
ABSENT_SHARE = 0.03  # of waits
ABSENT_DAYS = 4


@dataclass
class Habits:
    """Someone who looks in at random moments, whether or not the fight is waiting for them."""

    chance: Random
    next_look: float = 0
    awaited: bool = False
    absent: bool = False

    def leave(self, now: float) -> None:
        self.next_look = now + self.chance.expovariate(LOOKS_A_DAY / DAY)
        self.awaited = self.absent = False

    def note(self, now: float, *, awaited: bool) -> None:
        """An absence starts with a wait, and runs its course even if a deadline ends that wait."""
        if awaited and not self.awaited and not self.absent and self.chance.random() < ABSENT_SHARE:
            self.leave(now + ABSENT_DAYS * DAY)
            self.absent = True
        self.awaited = awaited


@dataclass
class Person:
    member: simcord.MemberActor
    habits: Habits
    lead: int = 0  # turns queued, less turns not queued, over all their fights


def next_play(scene: Scene, who: Combatant) -> Play:
    """What the combatant's tactics would do, so that the fight is the same whether a person or the bot runs it."""
    prepared = choose(scene, who)
    return prepared.play if prepared else Play(actor=who.id, card=PASS)


def typed(scene: Scene, play: Play) -> tuple[str, dict[str, str]]:
    """The slash command that makes this play, and its options."""
    target = None if play.target is None else scene.combatants[play.target].name
    if play.to is not None:
        target = square_name(play.to)
    options: dict[str, str | None]
    if play.card in (MOVE, SPRINT):
        command, options = play.card, {"to": target}
    elif play.card in scene.pack.spells:
        command, options = "cast", {"spell": play.card, "target": target}
    elif play.card == FIRST_AID:
        command, options = "aid", {"target": target}
    elif play.card == DEFEND_ALLY:
        command, options = "defend", {"ally": target}
    elif play.card in COMMANDED:
        command, options = play.card.replace("_", "-"), {"target": target, "aim": play.aim, "weapon": play.weapon}
    else:
        command, options = "play-card", {"card": scene.pack.playable[play.card].name, "target": target, "aim": play.aim}
    options["as"] = scene.combatants[play.actor].name
    return command, {name: value for name, value in options.items() if value}
