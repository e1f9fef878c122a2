"""People's own words, which wait as drafts until they go out with an action."""

from collections.abc import Sequence

from rules.basics.refusal import Refusal
from rules.basics.terms import MAX_PROSE
from rules.model.commands import Narrate, Write
from rules.model.events import CardPlayed, Edited, Event, Spoke
from rules.model.state import Combatant, Encounter
from rules.play.fight import Fight

MAX_DRAFTS = 4
BETWEEN = "\n\n"


def check_length(text: str) -> None:
    if len(text) > MAX_PROSE:
        raise Refusal("limit", f"That text is {len(text):,} characters long. The limit is {MAX_PROSE:,}.")


def drafts_of(encounter: Encounter, actor: int | None) -> tuple[str, ...]:
    return encounter.narration_drafts if actor is None else encounter.combatants[actor].drafts


def _keep(encounter: Encounter, actor: int | None, drafts: tuple[str, ...]) -> None:
    if actor is None:
        encounter.narration_drafts = drafts
    else:
        encounter.combatants[actor].drafts = drafts


def joined(*texts: str) -> tuple[str, ...]:
    """As few drafts as will hold them."""
    drafts: list[str] = []
    for text in filter(None, texts):
        if drafts and len(drafts[-1] + BETWEEN + text) <= MAX_PROSE:
            drafts[-1] += BETWEEN + text
        else:
            drafts.append(text)
    return tuple(drafts)


def write(fight: Fight, command: Write) -> None:
    """Narration has no action to wait for."""
    encounter, text = fight.encounter, command.say.strip()
    check_length(text)
    drafts = drafts_of(encounter, command.actor)
    if not text and not (command.replaces and drafts):
        raise Refusal("invalid", "There are no words in that. Write something first.")
    if command.replaces:
        drafts = drafts[:-1]
    if text and command.actor is None:
        fight.emit(Edited(Narrate(text=text)))
    elif text and command.actor is not None and command.at_once:
        fight.emit(Spoke(command.actor, text))
    elif len(joined(*drafts, text)) > max(MAX_DRAFTS, len(drafts) + command.replaces):
        raise Refusal("limit", f"{MAX_DRAFTS} full drafts are waiting already. Post one first, from Write.")
    else:
        drafts = joined(*drafts, text)
    _keep(encounter, command.actor, drafts)


def speak(fight: Fight, who: Combatant, typed: str) -> None:
    """Their drafts go out. One that they have typed again, with the action, is not said twice."""
    drafts, who.drafts = who.drafts, ()
    for draft in drafts:
        if draft != typed:
            fight.emit(Spoke(who.id, draft))


def said_in(event: Event) -> tuple[int | None, str]:
    """Who said what in an event, where None is the GM. Most say nothing."""
    if isinstance(event, Spoke | CardPlayed):
        return event.who, event.say
    return None, event.edit.text if isinstance(event, Edited) and isinstance(event.edit, Narrate) else ""


def take_back(encounter: Encounter, current: Encounter, undone: Sequence[Event]) -> None:
    """The words of an undone step are drafts again, before any written since. An order still holds its own."""
    said = [said_in(event) for event in undone if not isinstance(event, CardPlayed) or event.driver == "person"]
    for actor in (None, *range(min(len(encounter.combatants), len(current.combatants)))):
        _keep(encounter, actor, joined(*(text for who, text in said if who == actor), *drafts_of(current, actor)))
