"""One step as one message: its result, what followed by itself, and the call to whoever is next."""

from collections.abc import Sequence

from bot.basics.text import plain
from bot.post import MAX_DESCRIPTION, MAX_EMBED_TOTAL, Button, Embed, Menu, Post
from bot.present import controls as c
from bot.present.body import body_picture
from bot.present.controls import id_of
from bot.present.describe import gauge_lines, short_name
from bot.present.layout import GREY, RED, cut, length, size
from bot.present.prompt import prompt
from bot.present.story import compact, story
from rules.basics.names import SHOWN
from rules.model import events as ev
from rules.model.commands import Begin
from rules.model.scene import Scene
from rules.table.history import is_silent
from rules.table.sitting import Sitting, Step

CUT = "… too much happened for one message. Press **Why?** for the rest."
LEAST_ROOM = 1200  # that is kept for what followed, however long the result is
ROLLS = (ev.InitiativeRolled, ev.CheckRolled, ev.Blow, ev.DamageRolled, ev.Manoeuvred)
JOINING = (ev.Joined, ev.InitiativeRolled, ev.CardsDrawn, ev.SideMade)
LISTED = 8  # a longer turn order runs on, so as not to fill a phone's screen
ACTIONS = (c.Attack, c.Defend, c.Move, c.Cards)
ROW = 4  # buttons, which is as many as a phone shows side by side


def is_public(step: Step) -> bool:
    if is_silent(step.command, step.events):
        return False
    return not step.after.encounter.private or bool(step.before and not step.before.encounter.private)


def private_post(step: Step) -> Post:
    """The answer to a step that the channel is not told of."""
    post = step_post(step)
    if step.after.encounter.phase == "setup":
        post.content = "Only GMs see this. `/encounter save` keeps it for later."
    return post


def step_post(step: Step, *, pictures: bool = True) -> Post:
    scene, events = step.after.scene, step.events
    split = next(
        (n for n, event in enumerate(events) if isinstance(event, ev.TurnBegan | ev.RoundBegan | ev.DrawOffered)),
        len(events),
    )
    own, rest = events[:split], events[split:]
    last = prompt(scene)
    room = MAX_EMBED_TOTAL - size(last)

    followed = compact(scene, rest)
    if followed[-1:] == [f"**{last.title}**"]:
        followed.pop()  # a new round, which the prompt names anyway
    own_room = min(MAX_DESCRIPTION, room - min(length(followed), LEAST_ROOM))
    result = _initiative(scene) if isinstance(step.command, Begin) else _result(scene, own, own_room)
    result = cut(result, own_room, CUT)
    followed = cut(followed, min(MAX_DESCRIPTION, room - length(result)), CUT)

    wounded = [scene.combatants[event.who] for event in own if isinstance(event, ev.WoundTaken)]
    parts = [(result, RED if wounded else GREY), (followed, GREY)]
    embeds = [Embed(description="\n".join(lines), colour=colour) for lines, colour in parts if lines]
    if pictures and wounded and result:
        embeds[0].thumbnail = body_picture(scene, wounded[-1], reveal=False, small=True)
    content, pings = _call(step)
    rows = _rows(step.after, events, was_cut=CUT in result or CUT in followed)
    return Post(content=content, pings=pings, embeds=[*embeds, last], rows=rows)


def _result(scene: Scene, events: Sequence[ev.Event], room: int) -> list[str]:
    joined = [scene.combatants[event.who] for event in events if isinstance(event, ev.Joined)]
    only_joining = len(joined) > 1 and all(isinstance(event, JOINING) for event in events)
    if only_joining and len({who.side for who in joined}) == 1:
        new_side = story(scene, [event for event in events if isinstance(event, ev.SideMade)])
        return [*new_side, f"{_names([who.name for who in joined])} join {plain(joined[0].side)}."]
    lines = story(scene, events)
    for each in dict.fromkeys(event.who for event in events if isinstance(event, ev.WoundTaken)):
        who = scene.combatants[each]
        # The prompt has the gauges of those whose turn it is.
        if who.standing and not scene.encounter.turn_of(who) and scene.encounter.phase != "ended":
            lines += [f"**{plain(who.name)}** now:", *gauge_lines(scene, who, numbers=not who.hidden)]
    return lines if length(lines) <= room else compact(scene, events)


def _initiative(scene: Scene) -> list[str]:
    encounter = scene.encounter
    heading = "**The fight begins.** " + ("Turn order:" if encounter.fixed_order else "Initiative:")
    entries = [
        short_name(who.name) + ("" if who.hidden or encounter.fixed_order else f" ({who.initiative})")
        for who in (scene.combatants[each] for each in encounter.order)
    ]
    if len(entries) > LISTED:
        return [heading, ", ".join(entries)]
    return [heading, *(f"{place}. {entry}" for place, entry in enumerate(entries, 1))]


def _names(names: list[str]) -> str:
    return ", ".join(map(short_name, names[:SHOWN])) + f" and {len(names) - SHOWN} more" * (len(names) > SHOWN)


def _call(step: Step) -> tuple[str, list[int]]:
    encounter = step.after.encounter
    if encounter.phase != "running":
        return "", []
    gm = encounter.gms[0]
    if encounter.paused:
        return (f"<@{gm}>, the fight is paused.", [gm]) if _has(step.events, ev.Paused) else ("", [])
    # After a pause, and at a reminder, those who were called before are called again.
    again = step.before is None or _has(step.events, (ev.Resumed, ev.Reminded))
    called = set() if again or step.before is None else step.before.encounter.calls
    turns = [(turn.id, encounter.combatants[turn.who]) for turn in encounter.turns]
    pings = list(
        dict.fromkeys(encounter.runner(who) for turn, who in turns if (turn, encounter.runner(who)) not in called)
    )
    waiting = [who.name for turn, who in turns if (turn, encounter.runner(who)) in called]
    due = f" Due <t:{step.after.clock.due:.0f}:R>." if step.after.clock.due else ""
    lines = []
    if pings:
        call = "a reminder: it is your turn" if _has(step.events, ev.Reminded) else "your turn"
        lines.append(f"{' '.join(f'<@{user}>' for user in pings)}, {call}.{due}")
    if waiting:
        lines.append(f"Still to act: {_names(waiting)}.{'' if pings else due}")
    if _has(step.events, ev.DrawOffered):
        lines.append(f"<@{gm}>, you may call a draw.")
        pings = list(dict.fromkeys([*pings, gm]))
    return "\n".join(lines), pings


def _has(events: Sequence[ev.Event], kind: type | tuple[type, ...]) -> bool:
    return any(isinstance(event, kind) for event in events)


def _rows(sitting: Sitting, events: Sequence[ev.Event], *, was_cut: bool) -> list[list[Button] | Menu]:
    encounter = sitting.encounter
    actions, extras = [], []
    if (turns := [turn.id for turn in encounter.turns]) and not encounter.paused:
        actions = [
            Button(label=each.verb.title(), id=id_of(each(sitting.id, min(turns), max(turns)))) for each in ACTIONS
        ]
        actions[0].style = "primary"
        extras.append(Button(label="Map", id=id_of(c.Map(sitting.id, None, 0))))
        extras.append(Button(label="Status", id=id_of(c.Status(sitting.id, min(turns), max(turns)))))
        extras.append(Button(label="Orders", id=id_of(c.Orders(sitting.id))))
    if was_cut or _has(events, ROLLS):
        extras.append(Button(label="Why?", id=id_of(c.Why(sitting.id, sitting.step))))
    if encounter.paused:
        extras.append(Button(label="Resume", id=id_of(c.Resume(sitting.id, sitting.step)), style="success"))
    if _has(events, ev.DrawOffered) and encounter.phase == "running":
        extras.append(Button(label="Call a draw", id=id_of(c.CallDraw(sitting.id, sitting.step)), style="danger"))
    return [row for row in (actions, extras[:ROW], extras[ROW:]) if row]
