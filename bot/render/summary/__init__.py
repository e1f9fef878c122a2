"""Events as the story that the channel reads: people's words, what happened, and what it changed."""

from collections.abc import Sequence

from bot.framework.messages.text import plain
from bot.render.describe import BLEEDING
from bot.render.events import event_text
from bot.render.events.view import EventView
from bot.render.summary import actions
from bot.render.summary.changes import add_change
from bot.render.summary.grammar import THEN, in_sequence, listed
from bot.render.summary.paragraph import Draft, Paragraph, Speech
from bot.render.wording import line, varied
from rules.model import events as ev
from rules.model.commands import GiveWound, SetState
from rules.model.scene import Scene
from rules.session.authority import is_visible_to
from rules.util import work
from rules.util.names import SHOWN, listing

LONG_LINE = 300  # characters, after which the next sentence starts a new line
LONG_SENTENCE = 180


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
        if not _repeats_ruling(view, index, event) and not add_change(draft, index, event):
            _add_event(draft, index, event)
    _keep_last_readings(draft)
    return _lines(draft)


def _repeats_ruling(view: EventView, index: int, event: ev.Event) -> bool:
    """Return whether someone falls or leaves only as the GM's own sentence has just said."""
    if not isinstance(event, ev.LeftFight | ev.WentDown | ev.Died):
        return False
    last = next((each for each in view.before(index) if isinstance(each, ev.Edited | ev.TurnBegan)), None)
    if not isinstance(last, ev.Edited) or last.unbidden or not isinstance(last.edit, SetState):
        return False
    return (last.edit.who, last.edit.state) == (event.who, "dead" if isinstance(event, ev.Died) else event.how)


def _keep_last_readings(draft: Draft) -> None:
    """Drop all but the last mention of each gauge. It is read as the step ends, so only that one is true."""
    shown: set[tuple[int, str]] = set()
    for part in reversed(draft.parts):
        for who, changes in part.changes.items() if isinstance(part, Paragraph) else ():
            is_unread = not draft.figures or draft.view.combatants[who].status == "down"
            bleeds = BLEEDING in changes.gauges and "blood" not in draft.view.combatants[who].sheet.lacks
            changes.bleeds = is_unread and bleeds and BLEEDING not in changes.phrases
            gauges = dict.fromkeys(changes.gauges if draft.figures else ())
            changes.gauges = [each for each in gauges if (who, each) not in shown]
            shown.update((who, each) for each in gauges)


def _lines(draft: Draft) -> list[Speech | str]:
    """Run the sentences of one turn together, until a line of figures ends them."""
    lines: list[Speech | str] = []
    run: list[str] = []  # the sentences of the line that is being written
    actor: int | None = None  # whose deed its last sentence is

    def end_line() -> None:
        lines.extend([" ".join(run)] if run else [])
        run.clear()

    for part in draft.parts:
        if isinstance(part, Speech):
            end_line()
            lines.append(part)
            continue
        if not part.runs_on:
            end_line()
        sentences, figures = part.text(draft.view)
        was_actor = actor
        if sentences:
            actor = part.who if len(sentences) == 1 and not part.company else None
        if part.follows:
            deed = sentences[0].removeprefix(f"{draft.view.name(part.who)} ").removesuffix(".")
            if run and was_actor == part.who and _can_go_on(run[-1], deed):
                sentences[0] = in_sequence(run.pop().removeprefix(line("then")).removesuffix("."), deed) + "."
            elif THEN not in deed:
                sentences[0] = line("then") + sentences[0]
        for sentence in sentences:
            if sum(map(len, run)) >= LONG_LINE:
                end_line()
            run.append(sentence)
            if not sentence.endswith("."):  # a heading stands alone
                end_line()
        if figures:
            end_line()
            lines += figures
    end_line()
    return lines


def _can_go_on(sentence: str, deed: str) -> bool:
    """Return whether a sentence can take in its subject's next deed, and still be plain about who does what."""
    has_turned = any(each in sentence for each in (", who ", ", but "))
    sequel = in_sequence(sentence.removesuffix("."), deed)
    return not has_turned and sequel.count(THEN) <= 1 and len(sequel) <= LONG_SENTENCE


def _add_event(draft: Draft, index: int, event: ev.Event) -> None:
    view = draft.view
    match event:
        case ev.TurnBegan(who):
            draft.new_turn()
            draft.opening = line("acts_again") if draft.on_turn == who else ""
            draft.on_turn = who
        case ev.RoundBegan(number):
            _add_usual_text(draft, index, event)
            draft.on_turn = None
            if number == 1 and not view.scene.encounter.settings.lethal:
                draft.add_sentence(line("not_lethal"))  # so that no blow has to say it
        case ev.CardPlayed():
            actions.add_play(draft, index, event)
        case ev.Moved(pushed=False, led_by=None):
            actions.add_move(draft, index, event)
        case ev.Moved(led_by=int(leader)):
            actions.add_leading(draft, leader, event)
        case ev.AttackRolled() | ev.Struck():
            actions.add_blow(draft, index, event)
        case ev.CheckRolled():
            actions.add_check(draft, index, event)
        case ev.GuardRaised(who) if draft.play and draft.play.driver == "tactics":
            actions.add_defence(draft, who, draft.play.serial)
        case ev.GuardRaised(who) if draft.play and draft.play.who == who:
            draft.add_deed(who, varied("defends", draft.serial))
        case ev.TurnLost(who, cause) if cause and _lost_last_turn(view, index, who):
            draft.add_deed(who, line("loses_another"))
        case ev.Stanched(who, helper) if helper is not None and draft.paragraph.target == who:
            draft.add_deed(helper, varied("stanches", draft.serial))  # the sentence has named the patient
        case ev.Joined(who, side=side) if view.combatants[who].cued and not view.combatants[who].role:
            wave = [each for each in view.events if isinstance(each, ev.Joined) and each.side == side]
            if wave[0] is event:  # all whom cues bring for one side share a sentence
                names = [view.combatants[each.who].name for each in wave]
                told = plain(listed(names) if len(names) <= SHOWN else listing(names))
                verb = "joins" if len(wave) == 1 else "join"
                draft.add_sentence(line("arrive", names=told, verb=verb, side=plain(side or "")))
        case ev.Interposed(other=ward) if ward in draft.shielded or _is_free_attack(view.events[index + 1 : index + 2]):
            pass  # the sentence of the play or the free attack opens with it
        case ev.Manoeuvred() | ev.Stabilised():
            pass  # the free attack shows the one, and the check shows the other
        case _:
            _add_usual_text(draft, index, event)


def _is_free_attack(events: Sequence[ev.Event]) -> bool:
    return any(isinstance(each, ev.AttackRolled) and each.free for each in events)


def _lost_last_turn(view: EventView, index: int, who: int) -> bool:
    """Return whether someone who has several turns has just lost one, with nobody's play since."""
    last = next(
        (each for each in view.before(index) if isinstance(each, ev.TurnLost | ev.CardPlayed | ev.RoundBegan)), None
    )
    return isinstance(last, ev.TurnLost) and last.who == who


def _add_usual_text(draft: Draft, index: int, event: ev.Event) -> None:
    """Add an event in the words that the `events` package gives it."""
    text = event_text(draft.view, index)
    if text.speech:
        draft.parts.append(Speech(text.who, text.speech))
        draft.new_actor()
    if text.phrase and text.who is not None:
        if isinstance(event, ev.Joined):
            draft.new_actor()
        draft.add_deed(text.who, text.phrase)
    elif text.phrase:
        draft.add_sentence(text.phrase)
    if isinstance(event, ev.Edited):
        if event.unbidden and not text.phrase:
            draft.new_paragraph()  # so that its changes are not put down to the last sentence
        elif isinstance(event.edit, GiveWound):
            draft.paragraph.victim = event.edit.who
            draft.struck[event.edit.who] = draft.paragraph
