"""An Act that play holds for, and the GM's ruling on it."""

from typing import assert_never

from rules.combat import wounds
from rules.combat.attacks import struck_location
from rules.combat.checks import check_reasons, opposition, roll_check
from rules.combat.choosing.legality import STATUS_PHRASES, Prepared, check_difficulty
from rules.combat.conditions import fall, leave_fight
from rules.combat.fight import Fight
from rules.combat.map import doors, movement, pushing
from rules.combat.map.obstacles import check_square
from rules.combat.plays import perform
from rules.combat.words import check_length, speak
from rules.combat.wound_rule import is_critical
from rules.content.tables import Terrain
from rules.flow import edits
from rules.model import commands
from rules.model.commands import ACT, Adjudicate, Play, Upshot
from rules.model.events import Driver, Edited, Moved, RulingAsked, RulingMade, Spoke
from rules.model.marks import Wound
from rules.model.scene import Scene
from rules.model.state import Combatant, Turn
from rules.model.words import stripped
from rules.util.grid import square_name
from rules.util.refusal import Refusal
from rules.util.terms import MAX_MAP_SIDE, Reasons, Severity, Square, Stat

OVER = "That attempt has been settled. See the newest message."
# What a GM is offered first, where the player named no stat: the stat, and the one that opposes it.
USUAL_CHECKS: dict[Upshot, tuple[Stat, Stat]] = {
    "gives_up": ("cha", "mnd"),
    "moved": ("str", "str"),
    "wounded": ("agl", "agl"),
    "status": ("agl", "per"),
}


def play_or_ask(fight: Fight, prepared: Prepared, turn: Turn, driver: Driver) -> None:
    """Make a play, or hold an Act for the GM's ruling. Its words are posted at once, for the GM to read."""
    play, actor = prepared.play, prepared.actor
    wanted = play.asks or fight.encounter.settings.hold_act
    if play.card != ACT or not wanted or driver == "deadline" or fight.encounter.runner(actor) in fight.encounter.away:
        perform(fight, prepared, turn, driver)
        return
    if play.target is not None:
        _require_present(fight.combatants[play.target])
    speak(fight, actor, play.say)
    if play.say:
        fight.emit(Spoke(actor.id, play.say))
    fight.encounter.attempt = play.model_copy(update={"say": "", "turn": turn.id, "by": None})
    fight.emit(RulingAsked(actor.id, play.target))


def _require_present(who: Combatant) -> None:
    if not who.present:
        raise Refusal("invalid", f"{who.name} {STATUS_PHRASES[who.status]}. Choose someone who is in the fight.")


def attempt_of(scene: Scene, turn: int) -> Play:
    attempt = scene.encounter.attempt
    if attempt is None or attempt.turn != turn:
        raise Refusal("stale", OVER)
    return attempt


def upshots_for(who: Combatant) -> list[Upshot]:
    if who.role == "object" or not who.standing:
        return ["moved", "wounded", "nothing"]
    return ["gives_up", "moved", "wounded", "status", "nothing"]


def can_wound(scene: Scene, severity: Severity) -> bool:
    """Return whether a ruling may give this severity. It never severs, since the location is rolled."""
    return severity != "missing" and (scene.encounter.settings.lethal or not is_critical(severity))


def usual_check(attempt: Play, who: Combatant, upshot: Upshot) -> tuple[Stat | None, Stat | None]:
    """Return the stat and opposing stat to offer the GM. A stat that the player named comes first."""
    if attempt.stat or upshot not in USUAL_CHECKS:
        return attempt.stat, None
    stat, against = USUAL_CHECKS[upshot]
    if who.id == attempt.actor:
        return "agl", None
    return stat, against if who.standing and who.role != "object" else None


def ruling_reasons(scene: Scene, actor: Combatant, ruling: Adjudicate) -> Reasons:
    reasons = check_reasons(scene, actor, ruling.stat) if ruling.stat else []
    if ruling.difficulty:
        reasons.append(("difficulty", ruling.difficulty))
    return reasons + (opposition(scene, scene.combatants[ruling.who], ruling.against) if ruling.against else [])


def _spend_the_action(fight: Fight, attempt: Play) -> None:
    """Play the held Act unchecked: it was legal when it was made, whatever the GM has changed since."""
    actor, card = fight.combatants[attempt.actor], fight.pack.cards[ACT]
    turn, fight.encounter.attempt = fight.encounter.turn_of(actor), None
    drafts, actor.drafts = actor.drafts, ()  # written meanwhile, for their next action
    if turn:
        perform(fight, Prepared(attempt, actor, card, frozenset(card.tags)), turn, "person")
    actor.drafts = drafts


def leave_unanswered(fight: Fight, attempt: Play) -> None:
    fight.emit(RulingMade(attempt.actor, "unanswered"))
    _spend_the_action(fight, attempt)


def adjudicate(fight: Fight, ruling: Adjudicate) -> None:
    attempt = attempt_of(fight, ruling.turn)
    actor, who = fight.combatants[attempt.actor], fight.combatants[ruling.who]
    _check_ruling(fight, ruling, actor, who)
    fight.emit(RulingMade(actor.id, "checked" if ruling.stat else "waived"))
    works = True
    if ruling.stat:
        reasons = ruling_reasons(fight, actor, ruling)
        works = roll_check(fight, actor, ruling.stat, "", reasons, opponent=who.id if ruling.against else None)
    if text := stripped(ruling.text if works else ruling.otherwise):
        edits.narrate(fight, commands.Narrate(text=text))
    if works and who.present:
        _apply_outcome(fight, ruling, actor, who)
    if works and (door := doors.numbered(fight, ruling.door)) and door.state != ruling.door_state:
        doors.change(fight, actor, door, ruling.door_state)
    _spend_the_action(fight, attempt.model_copy(update={"stat": None}))


def _check_ruling(scene: Scene, ruling: Adjudicate, actor: Combatant, who: Combatant) -> None:
    """Refuse a faulty ruling before any roll, so that a refusal cannot reveal the dice."""
    check_difficulty(scene, ruling.difficulty)
    check_length(ruling.text)
    check_length(ruling.otherwise)
    edits.check_ticks(ruling.ticks)
    if ruling.door is not None and doors.numbered(scene, ruling.door) is None:
        raise Refusal("invalid", f"There is no door {ruling.door} any more. Choose another outcome.")
    if ruling.upshot != "nothing":
        _require_present(who)
    if ruling.upshot not in upshots_for(who):
        raise Refusal("invalid", f"That cannot happen to {who.name}. Choose another outcome.")
    if ruling.upshot == "wounded" and not can_wound(scene, ruling.severity):
        raise Refusal("invalid", "Nobody is maimed in a fight that is not lethal. Choose a lesser wound.")
    if ruling.against and who is actor:
        raise Refusal("invalid", "A contest needs someone else. Choose whom, or a plain check.")
    if ruling.upshot == "status" and ruling.status not in scene.pack.conditions:
        raise Refusal("invalid", "Choose the status first.")
    if ruling.upshot == "moved" and ruling.to:
        if not _brink_at(scene, ruling.to):
            check_square(scene, ruling.to, who)
        if ruling.to == who.at:
            raise Refusal("invalid", f"{who.name} is on {square_name(who.at)} already. Choose another square.")
    elif ruling.upshot == "moved" and (who.at == actor.at or not 1 <= ruling.squares <= MAX_MAP_SIDE):
        raise Refusal("invalid", f"Name the square that {who.name} is moved to, such as C4.")


def _brink_at(scene: Scene, square: Square) -> Terrain | None:
    return terrain if (terrain := scene.ground.get(square)) and terrain.fall else None


def _apply_outcome(fight: Fight, ruling: Adjudicate, actor: Combatant, who: Combatant) -> None:
    match ruling.upshot:
        case "gives_up":
            leave_fight(fight, who, "surrendered")
        case "moved" if ruling.to and (brink := _brink_at(fight, ruling.to)):
            fall(fight, who, brink.name)
        case "moved" if ruling.to:
            start, who.at = who.at, ruling.to
            fight.emit(Moved(who.id, start, who.at, pushed=who is not actor))
            movement.suffer_hazard(fight, who, who.at)
        case "moved":
            pushing.push(fight, actor, who, ruling.squares)
        case "wounded":
            location = struck_location(fight, who, fight.plan(who).by_face[fight.dice.d100() - 1])
            part = wounds.part_at(fight, who, location, fight.dice.d100())
            merged = ruling.severity == "minor" and wounds.completes_an_injury(fight, who, location)
            subdued = not fight.encounter.settings.lethal
            wound = Wound(location, part, "inhibited" if merged else ruling.severity, by=actor.id, stanched=subdued)
            given = commands.GiveWound(who=who.id, location=location, part=part, severity=wound.severity)
            fight.emit(Edited(given, unbidden=True))
            wounds.inflict(
                fight, who, wounds.graded_wound(fight, who, wound, ruling.grade), ruling.grade, merged=merged
            )
        case "status":
            if who.standing and ruling.status:
                status = commands.SetCondition(who=who.id, condition=ruling.status, ticks=ruling.ticks, source=actor.id)
                edits.edit(fight, status, unbidden=True)
        case "nothing":
            pass
        case _:
            assert_never(ruling.upshot)
