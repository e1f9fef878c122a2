"""Events as the story that the channel reads: people's words, what happened, and what it changed."""

from collections.abc import Sequence

from bot.framework.messages.text import plain
from bot.render.events import event_text
from bot.render.events.view import EventView
from bot.render.summary import actions
from bot.render.summary.changes import add_change
from bot.render.summary.paragraph import Draft, Paragraph, Speech
from bot.render.wording import line
from rules.model import events as ev
from rules.model.commands import GiveWound
from rules.model.scene import Scene
from rules.session.authority import is_visible_to
from rules.util import work
from rules.util.names import listing


def summarise(
    scene: Scene, events: Sequence[ev.Event], *, figures: bool = True, shared: bool = False
) -> list[Speech | str]:
    """Return people's words and lines of Markdown, in reading order.

    Without `figures` there are no rolls or gauges, so the scene may be a later one. A `shared` summary is read away
    from the table, and does not say which turns were played by orders.
    """
    view = EventView(scene, [event for event in events if is_visible_to(event)], reveal=False)
    draft = Draft(view, figures, shared)
    for index, event in enumerate(view.events):
        work.spend(1)
        if not add_change(draft, index, event):
            _add_event(draft, index, event)
    shown: set[tuple[int, str]] = set()
    for part in reversed(draft.parts):  # a gauge is read as the step ends, so only its last mention is true
        for who, changes in part.changes.items() if isinstance(part, Paragraph) else ():
            changes.gauges = [each for each in dict.fromkeys(changes.gauges) if figures and (who, each) not in shown]
            shown.update((who, each) for each in changes.gauges)
    return [each for part in draft.parts for each in (part.lines(view) if isinstance(part, Paragraph) else [part])]


def _add_event(draft: Draft, index: int, event: ev.Event) -> None:
    view = draft.view
    match event:
        case ev.TurnBegan():
            draft.play, draft.card_name, draft.card_named, draft.opening = None, "", False, ""
            draft.new_actor()
        case ev.CardPlayed():
            actions.add_play(draft, index, event)
        case ev.Moved(pushed=False, led_by=None):
            actions.add_move(draft, index, event)
        case ev.AttackRolled() | ev.Struck():
            actions.add_blow(draft, index, event)
        case ev.CheckRolled():
            actions.add_check(draft, index, event)
        case ev.Joined(who, side=side) if view.combatants[who].cued and not view.combatants[who].role:
            wave = [each for each in view.events if isinstance(each, ev.Joined) and each.side == side]
            if wave[0] is event:  # all whom cues bring for one side share a sentence
                names = plain(listing(view.combatants[each.who].name for each in wave))
                verb = "joins" if len(wave) == 1 else "join"
                draft.add_clause(None, line("arrive", names=names, verb=verb, side=plain(side or "")))
        case ev.Manoeuvred() | ev.Stabilised():
            pass  # the free attack shows the one, and the check shows the other
        case ev.Bled(who):
            if draft.figures:
                draft.new_paragraph()  # bleeding is no part of what they did
                draft.add_clause(who, event_text(view, index).phrase)
        case ev.Died(who) if isinstance(view.events[index - 1], ev.Bled):
            draft.add_clause(who, line("bleeds_to_death"))
        case _:
            _add_usual_text(draft, index, event)


def _add_usual_text(draft: Draft, index: int, event: ev.Event) -> None:
    """Add an event in the words that the `events` package gives it."""
    if isinstance(event, ev.WentDown | ev.Died) and event.who in draft.paragraph.changes:
        draft.paragraph.changes[event.who].notes.clear()  # conditions no longer matter to them
    text = event_text(draft.view, index)
    if text.speech:
        draft.parts.append(Speech(text.who, text.speech))
        draft.new_actor()
    if text.phrase:
        draft.add_clause(text.who, text.phrase)
    if isinstance(event, ev.Edited):
        if event.unbidden and not text.phrase:
            draft.new_paragraph()  # so that its changes are not put down to the last sentence
        elif isinstance(event.edit, GiveWound):
            draft.paragraph.victim = event.edit.who
