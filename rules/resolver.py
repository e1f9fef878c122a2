"""The pure resolver: no clock, no I/O, no global random, and its input is left as it was."""

from typing import assert_never

from rules import commands, flow, lineup
from rules.commands import Command, Play, Start
from rules.dice import Dice
from rules.events import Event, Resumed, Started
from rules.fight import Fight
from rules.legality import prepare
from rules.names import clean_name, listing
from rules.pack import Pack
from rules.plays import perform
from rules.refusal import Refusal
from rules.scene import Scene
from rules.state import Encounter, Turn
from rules.triggers import react

Resolution = tuple[Encounter, list[Event]]


def start(command: Start) -> Resolution:
    return Encounter(clean_name(command.title, "A title"), (command.gm,), command.seed, command.settings), [Started()]


def resolve(pack: Pack, encounter: Encounter, command: Command, dice: Dice | None = None) -> Resolution:
    """One step: the command and all that follows by itself. Raises `Refusal` if it is not allowed."""
    if encounter.phase == "ended":
        raise Refusal("not_now", "This encounter is over. Start another with /encounter start.")
    fight = Fight(pack, encounter, dice or Dice(encounter.seed), react)
    _carry_out(fight, command)
    flow.advance(fight)
    fight.encounter.seed = fight.dice.next_seed()
    return fight.encounter, fight.events


def _carry_out(fight: Fight, command: Command) -> None:
    encounter = fight.encounter
    match command:
        case commands.Play():
            turn = open_turn(fight, command)
            perform(fight, prepare(fight, command), turn, "person")
        case commands.Start():
            raise Refusal("not_now", "This channel has an encounter already. Its GM can end it with /encounter end.")
        case commands.Add():
            lineup.add(fight, command)
        case commands.Begin():
            lineup.begin(fight, command)
        case commands.Pause():
            require_play(fight)
            flow.pause(fight, command.reason, command.detail)
        case commands.Resume():
            if not encounter.paused:
                raise Refusal("not_now", "The encounter is not paused.")
            encounter.paused, encounter.decided_round = None, encounter.round
            fight.emit(Resumed())
        case commands.End():
            if command.as_offered and encounter.round - encounter.wounded_round <= fight.numbers.bloodless_rounds:
                raise Refusal("stale", "Someone has been wounded since that offer. To stop anyway, use /encounter end.")
            flow.close(fight, None, by_gm=True)
        case _:
            assert_never(command)


def require_play(scene: Scene) -> None:
    if scene.encounter.phase == "setup":
        raise Refusal("not_now", "The fight has not begun. The GM begins it with /encounter begin.")
    if scene.encounter.paused:
        raise Refusal("not_now", "The encounter is paused. The GM goes on with /encounter resume.")


def open_turn(scene: Scene, play: Play) -> Turn:
    """The turn that this play belongs to."""
    require_play(scene)
    actor = scene.combatants[play.actor]
    turn = scene.encounter.turn_of(actor)
    if play.turn is not None and (turn is None or turn.id != play.turn):
        raise Refusal("stale", "That button belongs to a turn that is over. Use the newest message, or /status.")
    if turn is None:
        if not actor.standing:
            raise Refusal("not_now", f"{actor.name} is {actor.status}, and cannot act.")
        waiting = listing(scene.combatants[turn.who].name for turn in scene.encounter.turns)
        raise Refusal("out_of_turn", f"It is not {actor.name}'s turn: we are waiting for {waiting}. I will ping you.")
    if play.spent is not None and play.spent != turn.spent:
        raise Refusal("stale", f"{actor.name} has acted since that menu was opened. Use the newest message.")
    return turn
