"""People's own words, which wait as drafts until they go out with an action."""

from collections.abc import Sequence

from rules.combat.fight import Fight
from rules.content.pack import Pack
from rules.content.sheet import Sheet, Weapon
from rules.model.commands import Narrate, Write
from rules.model.events import CardPlayed, Edited, Event, Spoke
from rules.model.marks import Passage
from rules.model.order import Order
from rules.model.state import Combatant, Encounter
from rules.model.words import BETWEEN, from_paragraphs, paragraphs_of, stripped
from rules.util.refusal import Refusal
from rules.util.terms import DELETED, MAX_PROSE

MAX_DRAFTS = 4
MAX_PASSAGES = 20  # in an opening


def check_length(text: str) -> None:
    if len(text) > MAX_PROSE:
        raise Refusal("limit", f"That text is {len(text):,} characters long. The limit is {MAX_PROSE:,}.")


def _descriptions(sheet: Sheet) -> list[str]:
    if not isinstance(weapon := sheet.weapon, Weapon):
        return [sheet.text]
    return [sheet.text, weapon.text, *(weapon.lines.texts if weapon.lines else ())]


def sheet_author(pack: Pack, sheet: Sheet, user: int | None) -> int | None:
    """Return the user as the author of a sheet's descriptions, or None if they all come from the pack."""
    own = set(_descriptions(sheet)) - {""}
    for ready_made in (*pack.creatures.values(), *pack.characters.values()) if own else ():
        own.difference_update(_descriptions(ready_made))
    return user if own else None


def _shelf(encounter: Encounter, actor: int | None) -> str:
    """Return the key of an actor's shelved words. It uses owner and name, since an undo can take an id away."""
    return "" if actor is None else f"{encounter.combatants[actor].owner or ''}:{encounter.combatants[actor].name}"


def _waiting(encounter: Encounter, actor: int | None) -> tuple[str, ...]:
    return () if actor is None else encounter.combatants[actor].drafts


def drafts_of(encounter: Encounter, actor: int | None) -> tuple[str, ...]:
    """Return the drafts that can be reopened, newest last: shelved words, then those waiting for an action."""
    return encounter.shelved.get(_shelf(encounter, actor), ()) + _waiting(encounter, actor)


def _shelve(encounter: Encounter, shelf: str, *texts: str) -> None:
    """Put texts on a shelf, from which they can be reopened but are never posted by themselves."""
    _restock(encounter, shelf, joined(*encounter.shelved.get(shelf, ()), *texts))


def _restock(encounter: Encounter, shelf: str, texts: tuple[str, ...]) -> None:
    encounter.shelved = {key: kept for key, kept in (encounter.shelved | {shelf: texts}).items() if kept}


def shelve_unsaid(encounter: Encounter, who: Combatant, dropped: Sequence[Order]) -> None:
    """Shelve the words of dropped orders, except conditional ones, whose words were for that case alone."""
    _shelve(encounter, _shelf(encounter, who.id), *(line.say for line in dropped if not line.when))


def _without(drafts: tuple[str, ...], said: str) -> tuple[str, ...]:
    """Remove from the drafts any paragraphs that were typed again, so that they are not posted twice."""
    if not said:
        return drafts
    again, left = said.split(BETWEEN), []
    for draft in drafts:
        paragraphs = list(paragraphs_of(draft))
        for start in range(len(paragraphs)):
            if [each.text for each in paragraphs[start : start + len(again)]] == again:
                del paragraphs[start : start + len(again)]
                break
        left.append(stripped(from_paragraphs(paragraphs)))
    return tuple(filter(None, left))


def unshelve(encounter: Encounter, said: str) -> None:
    for shelf, texts in encounter.shelved.items():
        _restock(encounter, shelf, _without(texts, said))


def joined(*texts: str) -> tuple[str, ...]:
    """Pack texts into as few drafts as will hold them, without any deleted words."""
    drafts: list[str] = []
    for whole in texts:
        text = from_paragraphs(each for each in paragraphs_of(whole) if each.text != DELETED)
        if not text:
            continue
        if drafts and len(drafts[-1] + BETWEEN + text) <= MAX_PROSE:
            drafts[-1] = from_paragraphs(paragraphs_of(drafts[-1]) + text.paragraphs)
        else:
            drafts.append(text)
    return tuple(drafts)


def post(fight: Fight, who: int | None, text: str) -> None:
    """Post a combatant's words or a narration. A GM's words before the fight are kept as its opening."""
    fight.emit(Edited(Narrate(text=text)) if who is None else Spoke(who, text))
    encounter = fight.encounter
    is_a_gms = who is None or (encounter.combatants[who].npc and encounter.combatants[who].owner is None)
    has_room = len(encounter.opening) < MAX_PASSAGES  # words that everyone can see are never refused for want of it
    if encounter.private or (encounter.phase == "setup" and is_a_gms and has_room):
        keep_for_opening(encounter, who, text)


def keep_for_opening(encounter: Encounter, who: int | None, text: str) -> None:
    if len(encounter.opening) >= MAX_PASSAGES:
        raise Refusal("limit", f"{MAX_PASSAGES} passages are waiting for the opening. Drop one with /gm cues.")
    encounter.opening += (Passage(encounter.next_cue, who, text),)
    encounter.next_cue += 1


def opening_events(encounter: Encounter) -> list[Event]:
    """Return the events that post the opening. The words of someone who has been removed go with them."""
    return [
        Edited(Narrate(text=each.say), unbidden=True) if each.who is None else Spoke(each.who, each.say)
        for each in encounter.opening
        if each.say != DELETED and (each.who is None or encounter.combatants[each.who].status != "removed")
    ]


def write(fight: Fight, command: Write) -> None:
    """Save a draft, or post it at once if asked to. Narration is always posted at once."""
    encounter, text = fight.encounter, stripped(command.say)
    check_length(text)
    drafts = drafts_of(encounter, command.actor)
    if not text and not (command.replaces and drafts):
        raise Refusal("invalid", "There are no words in that. Write something first.")
    waiting = _waiting(encounter, command.actor)
    most = max(MAX_DRAFTS, len(waiting))
    if command.replaces and not waiting:
        _restock(encounter, _shelf(encounter, command.actor), drafts[:-1])
    waiting = _without(waiting[:-1] if command.replaces else waiting, text)
    unshelve(encounter, text)
    if text and command.actor is None:
        post(fight, None, text)
    elif text and command.actor is not None and command.at_once:
        post(fight, command.actor, text)
    elif len(waiting := joined(*waiting, text)) > most:
        raise Refusal("limit", f"{MAX_DRAFTS} full drafts are waiting already. Post one first, from Write.")
    if command.actor is not None:
        encounter.combatants[command.actor].drafts = waiting


def speak(fight: Fight, who: Combatant, typed: str) -> None:
    """Post a combatant's drafts, ahead of the words typed with the action."""
    drafts, who.drafts = who.drafts, ()
    unshelve(fight.encounter, typed)
    for draft in _without(drafts, typed):
        fight.emit(Spoke(who.id, draft))


def said_in(event: Event) -> tuple[int | None, str]:
    """Return an event's speaker (None for the GM) and words, which are empty for most events."""
    if isinstance(event, Spoke | CardPlayed):
        return event.who, event.say
    return None, event.edit.text if isinstance(event, Edited) and isinstance(event.edit, Narrate) else ""


def _was_typed_for_the_step(event: Event) -> bool:
    if isinstance(event, CardPlayed):
        return event.driver == "person" or event.reworded
    return not isinstance(event, Edited) or not event.unbidden or event.reworded


def retract_drafts(encounter: Encounter, earlier: Encounter, actor: int | None) -> None:
    """Put an actor's drafts back as they were earlier. What has been written since is shelved."""
    shelf, written = _shelf(encounter, actor), _waiting(encounter, actor)
    _restock(encounter, shelf, earlier.shelved.get(shelf, ()))
    if actor is not None:
        encounter.combatants[actor].drafts = _waiting(earlier, actor)
        for draft in _waiting(earlier, actor):
            written = _without(written, draft)
        _shelve(encounter, shelf, *written)


def shelve_narration(encounter: Encounter, text: str) -> None:
    _shelve(encounter, _shelf(encounter, None), text)


def take_back(encounter: Encounter, current: Encounter, undone: Sequence[Event]) -> bool:
    """Restore the words of undone events, and return whether there were any.

    Words posted with an action wait for the next one; others are shelved. Orders, cues and the opening hold their own.
    """
    said = [said_in(event) for event in undone if _was_typed_for_the_step(event)]
    waits = {(each.who, each.say) for each in encounter.opening if encounter.private}
    said = [(who, text) for who, text in said if text not in ("", DELETED) and (who, text) not in waits]
    acted = {event.who for event in undone if isinstance(event, CardPlayed)}
    encounter.shelved = current.shelved
    for actor in (None, *range(len(current.combatants))):
        texts, waiting = [text for who, text in said if who == actor], _waiting(current, actor)
        if actor is None or actor >= len(encounter.combatants):
            _shelve(encounter, _shelf(current, actor), *texts, *waiting)
        elif actor in acted:
            encounter.combatants[actor].drafts = joined(*texts, *waiting)
        else:
            encounter.combatants[actor].drafts = waiting
            _shelve(encounter, _shelf(current, actor), *texts)
    return bool(said)
