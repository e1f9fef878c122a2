"""The pure resolver: no clock, no I/O, no global random, and its input is left as it was."""

from typing import assert_never

from rules.combat import words
from rules.combat.checks import check
from rules.combat.choosing.legality import check_difficulty, prepare, require_standing
from rules.combat.equipment import belongings
from rules.combat.fight import STEP_WORK, TURN_WORK, Fight
from rules.combat.plays import make_effort
from rules.combat.triggers import react
from rules.combat.words import shelve_unsaid
from rules.content.pack import Pack
from rules.flow import absence, advance, cues, edits, lineup, orders, prepared, presets, rulings
from rules.flow.turns import run_by_person
from rules.model import commands
from rules.model.commands import Command, Play, Start
from rules.model.events import Edited, Event, Reminded, Started, TurnLost
from rules.model.scene import Scene
from rules.model.state import Encounter, Turn
from rules.util import work
from rules.util.dice import Dice
from rules.util.names import clean_name, listing
from rules.util.refusal import Refusal
from rules.util.terms import MAX_TEXT

MAX_GMS = 10
WORDS = (commands.Write, commands.Narrate)
TURN_OVER = "That button belongs to a turn that is over. Use the newest message, or /status."
TOO_MUCH = (
    "That is more than I can work out in one step, so I stopped. The encounter is as it was. Try another action. "
    "If none works, the GM can remove some combatants, or run the NPCs by hand with /encounter settings."
)

Resolution = tuple[Encounter, list[Event]]


def start(command: Start) -> Resolution:
    return Encounter(clean_name(command.title, "A title"), (command.gm,), command.seed, command.settings), [Started()]


def open_encounter(pack: Pack, command: Start) -> Resolution:
    """Start an encounter, and lay out its preset if it has one."""
    encounter, events = start(command)
    encounter.private, encounter.official = command.private, command.official
    if command.preset is None:
        return encounter, events
    fight = Fight(pack, encounter, Dice(encounter.seed), react)
    presets.lay_out(fight, command.preset, command.author)
    return fight.encounter, events + words.opening_events(fight.encounter)


def resolve(pack: Pack, encounter: Encounter, command: Command, dice: Dice | None = None) -> Resolution:
    """Run one step: a command and all that follows by itself. Raise `Refusal` if it is not allowed."""
    if encounter.phase == "ended" and not isinstance(command, (*WORDS, commands.Loot)):  # there may be an epilogue
        raise Refusal("not_now", "This encounter is over. Start another with /encounter start.")
    try:
        with work.limit(STEP_WORK + TURN_WORK):
            fight = Fight(pack, encounter, dice or Dice(encounter.seed), react, cues.take_due)
            if not isinstance(command, commands.Remind | commands.Write | commands.SetCue | commands.DropCue):
                fight.encounter.input_round = encounter.round
            _dispatch(fight, command)
            if encounter.private and not fight.encounter.private:
                fight.events[:0] = words.opening_events(fight.encounter)
            advance.advance(fight)
    except work.Exhausted:
        raise Refusal("runaway", TOO_MUCH) from None
    fight.encounter.seed = fight.dice.next_seed()
    return fight.encounter, fight.events


def _dispatch(fight: Fight, command: Command) -> None:
    encounter = fight.encounter
    match command:
        case commands.Play():
            _play(fight, command)
        case commands.Loot():
            belongings.loot(fight, command)
        case commands.SetOrders():
            orders.set_orders(fight, command)
            absence.welcome_back(fight, command.by)
        case commands.Write():
            words.write(fight, command)
        case commands.Away():
            absence.set_away(fight, command.user, away=command.away)
        case commands.Remind() if encounter.paused == "last_foe":
            fight.emit(Reminded())
        case commands.Expire() if encounter.paused == "last_foe":
            advance.resume(fight, commands.Resume(waves="never"))
        case commands.Remind():
            require_play(fight)
            fight.emit(Reminded())
        case commands.Expire():
            require_play(fight)
            absence.expire(fight)
        case commands.Start():
            raise Refusal("not_now", "This channel has an encounter already. Its GM can end it with /encounter end.")
        case commands.LayOut():
            _lay_out(fight, command)
        case commands.Add():
            lineup.add(fight, command)
        case commands.Begin():
            lineup.begin(fight, command)
        case commands.Pause():
            require_play(fight)
            advance.pause(fight, command.reason, command.detail)
        case commands.Resume():
            advance.resume(fight, command)
        case commands.End():
            if command.as_offered and encounter.round - encounter.wounded_round <= fight.numbers.bloodless_rounds:
                raise Refusal("stale", "Someone has been wounded since that offer. To stop anyway, use /encounter end.")
            advance.close(fight, None, by_gm=True)
        case commands.Enrol():
            for addition in command.additions:
                lineup.add(fight, addition)
        case commands.Check():
            _check(fight, command)
        case commands.Remove():
            lineup.remove(fight, command)
        case commands.Skip():
            _skip(fight, command)
        case commands.Undo():
            raise Refusal("not_now", "There is nothing left to undo.")  # the referee rewinds when there is
        case commands.SetCue():
            cues.set_cue(fight, command)
        case commands.DropCue():
            cues.drop_cue(fight, command.number)
        case commands.Adjudicate():
            require_play(fight)
            rulings.adjudicate(fight, command)
        case commands.Narrate():
            edits.narrate(fight, command)
        case commands.SetStatus():
            edits.set_status(fight, command)
        case commands.Configure() | commands.Appoint() | commands.Reshape() | commands.Redraw() | commands.Unveil():
            fight.emit(Edited(command))
            _edit_encounter(fight, command)
        case _:
            edits.edit(fight, command)


def _lay_out(fight: Fight, command: commands.LayOut) -> None:
    encounter = fight.encounter
    if encounter.is_prepared:
        raise Refusal(
            "not_now",
            "Foes, a map, terrain, goals, cues or narration have been added here already, and that would replace them. "
            "Undo them first, or go on building at the GM's desk.",
        )
    if encounter.has_begun:
        raise Refusal("not_now", "The fight has begun. Bring in foes with the GM button.")
    encounter.title = clean_name(command.title, "A title")
    with lineup.joining_afresh(fight):
        presets.lay_out(fight, command.preset, command.author)
    fight.events[:] = [Started(), *words.opening_events(encounter)]


def _play(fight: Fight, play: Play) -> None:
    actor = fight.combatants[play.actor]
    if play.card in fight.pack.efforts:
        absence.welcome_back(fight, play.by)
        require_play(fight)
        make_effort(fight, prepare(fight, play), "person")
        return
    # Someone who is away never has an open turn, so any action of theirs must count as coming back.
    if absence.welcome_back(fight, play.by) and (fight.encounter.paused or not fight.encounter.turn_of(actor)):
        return
    turn = open_turn(fight, play)
    if actor.suspended:  # what was queued before the undo was meant for this turn
        shelve_unsaid(fight.encounter, actor, actor.queued)
        actor.queued, actor.suspended = (), False
    rulings.play_or_ask(fight, prepare(fight, play), turn, "person")


def _check(fight: Fight, command: commands.Check) -> None:
    who = fight.combatants[command.actor]
    check_difficulty(fight, command.difficulty)
    if len(command.reason) > MAX_TEXT:
        raise Refusal("limit", f"A reason can be {MAX_TEXT} characters long. Shorten it.")
    check(fight, who, command.stat, command.reason, command.difficulty)


def _skip(fight: Fight, command: commands.Skip) -> None:
    require_play(fight)
    attempt = fight.encounter.attempt
    who = attempt.actor if attempt and command.who is None else command.who  # the others have had no chance to act
    turns = [turn for turn in fight.encounter.turns if who in (None, turn.who)]
    if not turns:
        raise Refusal("not_now", f"It is not their turn: we are waiting for {_waiting_for(fight)}.")
    for turn in turns:
        turn.over = True
        fight.emit(TurnLost(turn.who, ""))


def _edit_encounter(
    fight: Fight, command: commands.Configure | commands.Appoint | commands.Reshape | commands.Redraw | commands.Unveil
) -> None:
    encounter = fight.encounter
    match command:
        case commands.Configure():
            for who in fight.combatants:
                if not who.npc and command.settings.fate != encounter.settings.fate:
                    who.fate = max(0, command.settings.fate - who.fate_spent)
            encounter.settings = command.settings
        case commands.Appoint():
            others = tuple(gm for gm in encounter.gms if gm != command.user)
            encounter.gms = tuple(dict.fromkeys((*encounter.gms, command.user))) if command.gm else others
            if not 1 <= len(encounter.gms) <= MAX_GMS:
                raise Refusal("limit", f"An encounter has from 1 to {MAX_GMS} GMs. Appoint or drop another first.")
        case commands.Redraw() | commands.Reshape():
            prepared.draw_by_hand(fight, command)
        case commands.Unveil():
            if not encounter.private:
                raise Refusal("not_now", "This encounter is open already.")
            encounter.private = False
        case _:
            assert_never(command)


def _waiting_for(scene: Scene) -> str:
    return listing(scene.combatants[turn.who].name for turn in scene.encounter.turns)


def require_play(scene: Scene) -> None:
    if scene.encounter.phase == "setup":
        raise Refusal("not_now", "The fight has not begun. The GM begins it with /encounter begin.")
    if scene.encounter.paused:
        raise Refusal("not_now", "The encounter is paused. The GM goes on with /encounter resume.")


def open_turn(scene: Scene, play: Play) -> Turn:
    """Return the open turn that a play belongs to, or refuse the play."""
    require_play(scene)
    actor = scene.combatants[play.actor]
    turn = scene.encounter.turn_of(actor)
    if play.turn is not None and (turn is None or turn.id != play.turn):
        raise Refusal("stale", TURN_OVER)
    if (attempt := scene.encounter.attempt) and turn:
        waiting = f"Play is held for the GM's ruling on {scene.combatants[attempt.actor].name}'s attempt."
        if attempt.actor != actor.id:
            waiting += " I will ping you when it goes on."
        raise Refusal("not_now", waiting)
    if turn is None:
        require_standing(scene, actor)
        will_call = play.by == scene.encounter.runner(actor) and run_by_person(scene, actor)
        reason = f"It is not {actor.name}'s turn: we are waiting for {_waiting_for(scene)}."
        raise Refusal("out_of_turn", f"{reason} I will ping you." if will_call else reason)
    if play.spent is not None and play.spent != turn.spent:
        raise Refusal("stale", f"{actor.name} has acted since that menu was opened. Use the newest message.")
    return turn
