"""The text above a step's embeds: who is called and why. Mentions go here, and never in an embed."""

from bot.framework.messages.post import Call
from bot.render.describe import first_few, runner_name, short_name
from bot.render.descriptions.prognosis import effort_names
from bot.render.wording import line
from rules.combat.choosing.legality import makes_efforts
from rules.flow.absence import is_away, on_last_chance
from rules.model import events as ev
from rules.model.commands import Appoint, Expire, HandOver, Play, Remove
from rules.model.state import Combatant, Encounter
from rules.session.consent import may_ping
from rules.session.session import Step
from rules.util.names import SHOWN


def has(step: Step, *kinds: type) -> bool:
    return any(isinstance(event, kinds) for event in step.events)


def members_named(step: Step) -> list[str]:
    """Return lines that say which member a step was about. They ping nobody."""
    command, lines = step.command, []
    if isinstance(command, Appoint):
        lines.append(f"<@{command.user}> is {'now' if command.gm else 'no longer'} a GM of this encounter.")
    if isinstance(command, HandOver) and command.owner:
        lines.append(f"<@{command.owner}> now runs {short_name(step.after.encounter.combatants[command.who].name)}.")
    if step.before and not isinstance(command, Remove):
        lines += [line("unasked", user=user) for user in step.after.unwilling - step.before.unwilling]
    return lines


def call_lines(step: Step) -> tuple[list[str], list[Call]]:
    """Return the lines above a prompt, and those of its calls that ping."""
    encounter, gm = step.after.encounter, step.after.encounter.gms[0]
    due = f" Due <t:{step.after.clock.due:.0f}:R>." if step.after.clock.due else ""
    to_play, waiting = _call_to_play(step)
    lines = [f"{call}{due}" for call in to_play]
    if waiting:
        names = first_few([short_name(name) for name in waiting], SHOWN)
        lines.append(f"Still to act: {names}.{'' if to_play else due}")
    others = []
    if has(step, ev.DrawOffered) and lines and not encounter.paused:
        others.append(Call(users=[gm], text="you may call a draw."))
    if has(step, ev.CueFailed):
        others.append(Call(users=[gm], text="`/gm cues` says what went wrong."))
    if encounter.phase == "running":
        lines += _warning(step)
        others += _calls_to_the_fallen(step)
        gone = [event.user for event in step.events if isinstance(event, ev.Presence) and event.away]
        if gone and isinstance(step.command, Expire):
            others.append(Call(users=gone, text=line("marked_away")))
    allowed = (Call(users=[u for u in call.users if may_ping(step, u)], text=call.text) for call in to_play + others)
    return [*lines, *map(str, others)], [call for call in allowed if call.users]


def _call_to_play(step: Step) -> tuple[list[Call], list[str]]:
    """Return the call to whoever is newly awaited, if anyone is, and the names of those who were called before."""
    encounter, gm = step.after.encounter, step.after.encounter.gms[0]
    if encounter.phase != "running":
        return [], []
    if encounter.paused:
        text = "the fight is paused, and ends unless you resume it." if step.after.clock.due else "the fight is paused."
        return [Call(users=[gm], text=text)] if has(step, ev.Paused, ev.Reminded) else [], []
    if encounter.attempt:
        actor = encounter.combatants[encounter.attempt.actor]
        call = Call(users=[gm], text=f"{short_name(actor.name)} needs your ruling.")
        return [call] if has(step, ev.RulingAsked, ev.Reminded, ev.Resumed, ev.Undone) else [], []
    # After a pause, and at a reminder, those who were called before are called again.
    called = set() if step.before is None or has(step, ev.Resumed, ev.Reminded) else step.before.encounter.calls
    users, waiting = [], []
    for turn in encounter.turns:
        who = encounter.combatants[turn.who]
        if (turn.id, user := encounter.runner(who)) in called:
            waiting.append(who.name)
        elif user not in users:
            users.append(user)
    text = "a reminder: it is your turn." if has(step, ev.Reminded) else "your turn."
    return [Call(users=users, text=text)] if users else [], waiting


def _calls_to_the_fallen(step: Step) -> list[Call]:
    """Tell those who fell in this step of their efforts. To go from one way of being down to another is no fall."""
    scene, earlier = step.after.scene, step.before.encounter.combatants if step.before else []
    was_down = {who.id for who in earlier if who.status == "down"}
    was_down -= {event.who for event in step.events if isinstance(event, ev.Roused | ev.StoodUp)}
    fell = {event.who for event in step.events if isinstance(event, ev.WentDown)} - was_down
    alike: dict[str, list[Combatant]] = {}
    for who in (scene.combatants[each] for each in sorted(fell)):
        if not is_away(scene, who) and (efforts := effort_names(scene, who)):
            alike.setdefault(efforts, []).append(who)
    calls = []
    for efforts, fallen in alike.items():
        users = list(dict.fromkeys(map(scene.encounter.runner, fallen)))
        # "You" will do, unless one of them also runs someone else.
        run = [who for who in scene.encounter.roster if who.owner in users]
        key = "you_are" if run == fallen and len(run) == len(users) else "yours_is" if len(fallen) == 1 else "yours_are"
        subject = line(key, names=first_few([short_name(who.name) for who in fallen], SHOWN))
        calls.append(Call(users=users, text=line("fallen", subject=subject, efforts=efforts)))
    return calls


def _warning(step: Step) -> list[str]:
    """Warn those who have missed a deadline: as they miss it, and on each prompt that waits for them."""
    encounter = step.after.encounter
    awaited = [] if encounter.paused or encounter.attempt else [user for _, user in encounter.calls]
    late = [encounter.runner(encounter.combatants[e.who]) for e in step.events if isinstance(e, ev.DeadlineMissed)]
    names = [runner_name(step.after.scene, user) for user in on_last_chance(encounter) if user in late + awaited]
    return [line("last_chance", names=first_few(names, SHOWN))] if names and step.after.clock.due else []


def yet_to_act(step: Step) -> list[int]:
    """Return the members whose earlier mentions stay. An edit that took one out would take it from their inbox."""
    after = step.after.encounter
    if step.before is None:
        return []
    asked, still = _asked(step.before.encounter), _asked(after)
    took_turn = isinstance(step.command, Play) and step.command.card not in step.after.pack.efforts
    waiting = {user for _, user in asked & still if user != step.caller.user or not took_turn}
    # What the GM, an absent player or one who fell was told has no turn to lapse with.
    fallen = {after.runner(who) for who in after.combatants if step.after.pack.efforts and makes_efforts(who)}
    told = {after.gms[0], *after.away, *fallen} - {step.caller.user, *(user for _, user in asked - still)}
    return sorted(waiting | told)


def _asked(encounter: Encounter) -> set[tuple[int | None, int]]:
    """Return each turn, ruling or pause (None) that is open, with the user whom it waits for."""
    turns = [(turn.id, encounter.runner(encounter.combatants[turn.who])) for turn in encounter.turns]
    return {*turns, *encounter.calls, *([(None, encounter.gms[0])] if encounter.paused else [])}
