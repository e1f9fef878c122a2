"""One step as one message: its result, what followed by itself, and the call to whoever is next."""

from collections.abc import Sequence
from itertools import takewhile

from bot.framework.messages import ids
from bot.framework.messages.codecs import encode_play, encode_prepared, turn_id_of
from bot.framework.messages.frames import frame_of, gaps_in
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import MAX_CONTENT, Button, Embed, Gap, Post
from bot.framework.messages.text import clip, plain
from bot.render.body import body_picture
from bot.render.buttons import desk_button, join_buttons, turn_rows
from bot.render.calls import call_lines, has, members_named, yet_to_act
from bot.render.describe import first_few, gauge_lines, short_name
from bot.render.descriptions.doors import door_label
from bot.render.descriptions.offers import effort_button
from bot.render.events import detail_lines
from bot.render.layout import GREY, RED, in_messages, in_rows, length
from bot.render.prompt import prompt
from bot.render.speech import passage_embeds
from bot.render.summary import summarise
from bot.render.summary.grammar import listed
from bot.render.summary.paragraph import Speech
from bot.render.wording import line
from rules.combat.choosing.choices import door_plays, patients, recoveries, suited_efforts
from rules.combat.choosing.legality import has_effort_left
from rules.combat.equipment import shots
from rules.combat.equipment.belongings import has_loot
from rules.combat.words import said_in
from rules.model import events as ev
from rules.model.commands import ACT, Begin, LayOut, Loot, Narrate, Start, Undo, Unveil, Write
from rules.model.scene import Scene
from rules.session.history import is_silent
from rules.session.rewording import Place, can_be_described, with_words
from rules.session.session import Session, Step
from rules.util.names import SHOWN

CUT = "… too much happened for one message. Press **Why?** for the rest."
MAX_SUMMARY = 3500  # characters of the bot's own account of one step
RESERVED_ROOM = 1200  # characters kept for what followed, however long the result is
ROLLS = (ev.InitiativeRolled, ev.CheckRolled, ev.Blow, ev.DamageRolled, ev.Manoeuvred)
JOINING = (ev.Joined, ev.InitiativeRolled, ev.CardsDrawn, ev.SideMade)
MAX_LISTED = 8  # a longer turn order goes on one line, so as not to fill a phone's screen
ACTIONS = (ids.Attack, ids.Defend, ids.Move, ids.Cards)
MAX_RECOVERIES = 6  # buttons, so that a prompt's actions fit three rows


def is_public(step: Step) -> bool:
    if is_silent(step.command, step.events):
        return False
    return not step.after.encounter.private or bool(step.before and not step.before.encounter.private)


def private_post(step: Step) -> Post:
    """Return the private answer to a step that the channel is not told of."""
    post = step_post(step)
    if step.after.encounter.phase == "setup":
        has_words = any(said_in(event)[1] for event in step.events)
        until = ", until the encounter is opened or begun" if has_words else ""
        post.content = f"Only GMs see this{until}."
        last = (post, *post.then)[-1]
        last.rows = last.rows or [[desk_button(step.after.id)]]
    return post


def step_post(step: Step, *, pictures: bool = True) -> Post:
    session, parts = step.after, _parts(step)
    last = prompt(session.scene) if _prompts(step) else None
    named, lasting = members_named(step), _lasting_buttons(step, was_cut=CUT in parts)
    if last is None:
        rows = in_rows(lasting) or turn_rows(session.encounter)
        return in_messages(_embeds(step, parts, pictures), Post(content="\n".join(named), rows=rows))

    # A new round is named by the prompt for as long as that is there.
    heading = [parts.pop()] if parts[-1:] == [f"**{last.title}**"] else []
    told, (lines, calls) = _embeds(step, parts, pictures), call_lines(step)
    content = clip("\n".join(named + lines), MAX_CONTENT)
    pings = list(dict.fromkeys(user for call in calls for user in call.users))
    actions, others = prompt_buttons(session)
    rows = in_rows(actions) + in_rows(others + lasting)
    post = in_messages([*told, last], Post(content=content, pings=pings, rows=rows, prompts=True))
    if session.encounter.phase != "ended":
        final = (post, *post.then)[-1]
        final.when_spent = Post(
            content="\n".join(named),
            embeds=frame_of(_followed_by(final.embeds[:-1], heading)),
            rows=in_rows(lasting),
            calls=calls,
            awaits=yet_to_act(step),
        )
    return post


def _prompts(step: Step) -> bool:
    """Return whether a step ends with a new prompt. Mere words do not, nor do most steps of setting up."""
    encounter, command = step.after.encounter, step.command
    if isinstance(command, Write | Narrate | Loot):
        return not all(isinstance(event, ev.Spoke | ev.Edited | ev.ChangedHands) for event in step.events)
    return encounter.phase != "setup" or encounter.private or isinstance(command, Start | LayOut | Unveil | Undo)


def _numbered(step: Step) -> list[ev.Event]:
    """Return the events with each one's index in place of its words, so that the summary shows where those belong.

    An action that may be described later gets one too, except an Act, which reads differently once it has words.
    """
    return [
        with_words(event, str(index))
        if said_in(event)[1] or (can_be_described(step.after.encounter, event) and getattr(event, "card", "") != ACT)
        else event
        for index, event in enumerate(step.events)
    ]


def _parts(step: Step) -> list[Speech | str]:
    """Return the bot's lines, and between them the places for words. A `Speech` holds the index of its event."""
    scene, events = step.after.scene, _numbered(step)
    split = next(
        (n for n, event in enumerate(events) if isinstance(event, ev.TurnBegan | ev.RoundBegan | ev.DrawOffered)),
        len(events),
    )
    own, full = events[:split], scene.encounter.settings.detail == "full"
    parts: list[Speech | str]
    if isinstance(step.command, Begin):
        opening = [Speech(*said) for said in takewhile(lambda said: said[1], map(said_in, events))]
        parts = [*opening, *_initiative(scene, events, full=full), *summarise(scene, events[len(opening) :])]
    elif joining := _joining(scene, own):
        parts = [*joining, *summarise(scene, events[split:])]
    elif full and length(result := _in_full(scene, own)) <= MAX_SUMMARY - RESERVED_ROOM:
        words = [Speech(*said) for event in own if (said := said_in(event))[1]]
        spoken, narrated = ([each for each in words if (each.who is None) == by_gm] for by_gm in (False, True))
        parts = [*spoken, *result, *narrated, *summarise(scene, events[split:])]
    else:
        parts = summarise(scene, events)
    return _cut_short(parts)


def _cut_short(parts: list[Speech | str]) -> list[Speech | str]:
    """Cut the bot's own lines off at a limit. People's words are always kept."""
    kept: list[Speech | str] = []
    room = MAX_SUMMARY - len(CUT)
    for part in parts:
        if isinstance(part, Speech) or (room := room - len(part) - 1) >= 0:
            kept.append(part)
        elif CUT not in kept:
            kept.append(CUT)
    return kept


def _embeds(step: Step, parts: list[Speech | str], pictures: bool) -> list[Embed]:
    scene, embeds = step.after.scene, []
    own = takewhile(lambda event: not isinstance(event, ev.TurnBegan), step.events)
    wounded = [scene.combatants[event.who] for event in own if isinstance(event, ev.WoundTaken)]
    results: list[Embed] = []
    gaps: list[int] = []  # the events with no words yet, whose place is ahead of the next part
    for part in parts:
        if isinstance(part, Speech):
            if not (text := said_in(step.events[int(part.text)])[1]):
                gaps.append(int(part.text))
                continue
            pages = passage_embeds(step.after, Place(int(part.text), part.who, text))
            embeds += pages
            embed, at = pages[0], 0
        elif results and embeds[-1] is results[-1]:
            embed, at = results[-1], len(results[-1].description) + 1
            embed.description += f"\n{part}"
        else:
            embed, at = Embed(description=part, colour=GREY), 0
            results.append(embed)
            embeds.append(embed)
        while gaps:
            embed.gaps.append(Gap(gaps.pop(0), at))
    if results:  # the words of any other action go ahead of the result
        placed = gaps_in(frame_of(embeds))
        plays = (n for n, event in enumerate(step.events) if can_be_described(scene.encounter, event))
        results[0].gaps[:0] = [Gap(index, 0) for index in plays if index not in placed]
    if wounded and results:
        results[0].colour = RED
        alone = len({event.who for event in step.events if isinstance(event, ev.WoundTaken)}) == 1
        if pictures and alone and wounded[-1].role != "object":
            # The figure has no name on it, so it is left out where it could be taken for someone else.
            results[0].thumbnail = body_picture(scene, wounded[-1], reveal=False, small=True)
    return embeds


def _followed_by(embeds: list[Embed], lines: list[Speech | str]) -> list[Embed]:
    if not (lines and embeds) or embeds[-1].author:
        return embeds
    return [*embeds[:-1], embeds[-1].model_copy(update={"description": f"{embeds[-1].description}\n{lines[0]}"})]


def _joining(scene: Scene, events: Sequence[ev.Event]) -> list[str]:
    """Return one line for several who join a side together, or nothing if the events are anything else."""
    joined = [scene.combatants[event.who] for event in events if isinstance(event, ev.Joined)]
    if len(joined) < 2 or len({who.side for who in joined}) > 1 or not all(isinstance(e, JOINING) for e in events):
        return []
    lines = detail_lines(scene, [event for event in events if isinstance(event, ev.SideMade)])
    lines.append(f"{_names([who.name for who in joined])} join {plain(joined[0].side)}.")
    if sparring := [who.name for who in joined if who.sparring]:
        lines.append(line("sparring", names=_names(sparring)))
    return lines


def _in_full(scene: Scene, events: Sequence[ev.Event]) -> list[str]:
    lines = detail_lines(scene, events, quotes=False)
    for each in dict.fromkeys(event.who for event in events if isinstance(event, ev.WoundTaken)):
        who = scene.combatants[each]
        if who.standing and scene.encounter.phase != "ended":
            lines += [f"**{plain(who.name)}** now:", *gauge_lines(scene, who, numbers=not who.hidden)]
    return lines


def _initiative(scene: Scene, events: Sequence[ev.Event], *, full: bool) -> list[str]:
    """List the opening turn order, without those who arrive later in the same step."""
    encounter, latecomers = scene.encounter, {event.who for event in events if isinstance(event, ev.Joined)}
    entries = [
        short_name(who.name) + (f" ({who.initiative})" if full and not who.hidden and not encounter.fixed_order else "")
        for who in (scene.combatants[each] for each in encounter.order if each not in latecomers)
    ]
    if len(entries) > MAX_LISTED or not full:
        return [line("begins", names=", ".join(entries))]
    return [line("begins", names="").removesuffix(" ."), *(f"{n}. {entry}" for n, entry in enumerate(entries, 1))]


def _names(names: list[str]) -> str:
    shown = [short_name(name) for name in names]
    return listed(shown) if len(shown) <= SHOWN else first_few(shown, SHOWN)


def action_buttons(session: Session, turns: list[int]) -> list[Button]:
    buttons = [Button(label=each.verb.title(), id=id_of(each(session.id, min(turns), max(turns)))) for each in ACTIONS]
    buttons[0].style = "primary"
    scene = session.scene
    acting = [scene.combatants[turn.who] for turn in scene.encounter.turns if turn.id in turns]
    names = (each.name for who in acting for each in patients(scene, who))
    if first := next(names, None):
        label = f"Aid {first}" if all(name == first for name in names) else "Aid"
        buttons.append(Button(label=label, id=id_of(ids.Aid(session.id, min(turns), max(turns))), style="success"))
    needed = [(each, card) for each in acting for card in recoveries(scene, each)]
    needed += [(each, reload) for each in acting if (reload := shots.needed_reload(scene, each))]
    offers = [(who, scene.pack.cards[card].name, encode_play(card)) for who, card in needed]
    # A move opens a shut door by itself, so only a lock gets buttons.
    locks = [name for name in scene.pack.door_actions if (door := scene.pack.cards[name].door) and door.was == "locked"]
    offers += [
        (who, door_label(scene, each), encode_prepared(each))
        for who in acting
        for each in door_plays(scene, who, locks)
    ]
    for who, name, play in offers[:MAX_RECOVERIES]:
        label = (f"{who.name}: " if len(acting) > 1 else "") + name
        buttons.append(Button(label=label, id=turn_id_of(ids.Do, session, who, play), style="success"))
    return buttons


def _effort_buttons(session: Session) -> list[Button]:
    scene = session.scene
    fallen = [who for who in scene.combatants if has_effort_left(scene, who) and suited_efforts(scene, who)]
    return [effort_button(session, fallen)] if fallen else []


def prompt_buttons(session: Session) -> tuple[list[Button], list[Button]]:
    """Return a prompt's action buttons, and its other buttons."""
    encounter, write = session.encounter, Button(label="Write", id=id_of(ids.Write(session.id, None)))
    if encounter.paused:
        return [], [Button(label="Resume", id=id_of(ids.Resume(session.id, session.step)), style="success"), write]
    show_map = Button(label="Map", id=id_of(ids.Map(session.id, None, 0)))
    if encounter.attempt:
        rule = Button(label="Rule", id=id_of(ids.Rule(session.id, encounter.attempt.turn or 0, "")), style="primary")
        return [], [rule, write, show_map, *_effort_buttons(session)]
    if not (turns := [turn.id for turn in encounter.turns]):
        if encounter.phase == "setup":
            return [], [*join_buttons(session), write, desk_button(session.id)]
        loot = Button(label="Loot", id=id_of(ids.Loot(session.id)), style="success")
        return [], [loot, write] if has_loot(session.scene) else [write]
    status = Button(label="Status", id=id_of(ids.Status(session.id, min(turns), max(turns))))
    orders = Button(label="Orders", id=id_of(ids.Orders(session.id)))
    return action_buttons(session, turns) + _effort_buttons(session), [write, status, show_map, orders]


def _lasting_buttons(step: Step, *, was_cut: bool) -> list[Button]:
    session, buttons = step.after, []
    if was_cut or has(step, *ROLLS, ev.Bled):
        buttons.append(Button(label="Why?", id=id_of(ids.Why(session.id, session.step))))
    if has(step, ev.DrawOffered) and session.encounter.phase == "running":
        buttons.append(Button(label="Call a draw", id=id_of(ids.CallDraw(session.id, session.step)), style="danger"))
    return buttons
