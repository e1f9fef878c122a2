"""Goals in words, with how near they are."""

from typing import assert_never

from bot.framework.messages.emoji import plain_with_emoji
from bot.framework.messages.text import clip, plain
from bot.render.describe import counted, health_word, short_name
from bot.render.wording import WORDING
from rules.combat.goals import has_got_away, is_so, members, travellers
from rules.combat.wounds import injuries_on
from rules.content.moments import After, AtRound, Every, IsAlerted, IsDown, IsHurt, Moment, Opens, Reaches, Spent
from rules.model.commands import Win
from rules.model.scene import Scene
from rules.util.grid import area, distance
from rules.util.names import fold
from rules.util.numbers import floor
from rules.util.terms import MAX_TEXT

PHRASES = WORDING.goals
MAX_SQUARES, MAX_BRIEF_TEXT = 40, 120  # characters, in a line that every prompt repeats


def moment_text(scene: Scene, moment: Moment) -> str:
    """Describe a moment as a clause, such as "when Abbot is down"."""
    if isinstance(moment, AtRound):
        return PHRASES["round"].format(round=moment.round)
    if isinstance(moment, Every):
        return PHRASES["every" if moment.rounds > 1 else "every_round"].format(rounds=moment.rounds)
    if isinstance(moment, After):
        trigger = _statement(scene, moment.moment)
        return PHRASES["after"].format(rounds=counted(moment.rounds, "round"), moment=trigger)
    if isinstance(moment, Opens):
        return PHRASES["opens"].format(door=moment.door)
    name = short_name(moment.subject.name)
    match moment:
        case IsHurt() | IsAlerted():
            state = "alerted" if isinstance(moment, IsAlerted) else "wounded" if moment.injured else "hit"
            key = "all_so" if moment.everyone else "any_so" if moment.subject.is_side else "so"
            return PHRASES[key].format(name=name, state=PHRASES[state])
        case Reaches():
            key = "all_reach" if moment.everyone else "any_reaches" if moment.subject.is_side else "reaches"
            return PHRASES[key].format(name=name, squares=clip(moment.squares, MAX_SQUARES))
        case IsDown():
            is_object = any(who.role == "object" for who in members(scene, moment.subject))
            key = "side_down" if moment.subject.is_side else "destroyed" if is_object else "down"
            return PHRASES[key].format(name=name)
        case Spent():
            resource = scene.pack.resources[moment.resource]
            key = "lost" if resource.starts_full else "gained"
            return PHRASES[key].format(name=name, resource=plain(resource.name.lower()), percent=moment.percent)
        case _:
            assert_never(moment)


def _statement(scene: Scene, moment: Moment) -> str:
    return moment_text(scene, moment).removeprefix("when ").removeprefix("as ")


def goal_text(scene: Scene, when: Moment, goal: Win, *, brief: bool = False) -> str:
    terms = PHRASES["wins"].format(side=short_name(goal.side), when=moment_text(scene, when))
    text = plain_with_emoji(goal.text.rstrip(". "), MAX_BRIEF_TEXT if brief else MAX_TEXT)
    return f"**{text}**: {terms}" if text else terms[0].upper() + terms[1:]


def goal_name(scene: Scene, when: Moment, goal: Win) -> str:
    """Name a goal that has been met."""
    if text := plain_with_emoji(goal.text.rstrip(". "), MAX_TEXT):
        return text
    if isinstance(when, After):
        return PHRASES["after_met"].format(moment=_statement(scene, when.moment), rounds=counted(when.rounds, "round"))
    return _statement(scene, when)


def progress(scene: Scene, moment: Moment) -> str:
    """Say how near a moment is, from only what everyone at the table can see."""
    if isinstance(moment, AtRound):
        left = moment.round - max(1, scene.encounter.round)
        key = "last_round" if left == 1 else "rounds"
        return PHRASES[key].format(rounds=counted(left, "round")) if left > 0 else ""
    if isinstance(moment, Opens):
        doors = (door for door in scene.encounter.doors if door.number == moment.door)
        return next((PHRASES["door"].format(state=door.state) for door in doors), "")
    if isinstance(moment, After | Every) or not (named := members(scene, moment.subject)):
        return ""
    match moment:
        case IsHurt() | IsAlerted():
            count = sum(is_so(who, moment) for who in named)
            return PHRASES["so_far"].format(count=count, all=len(named)) if moment.everyone else ""
        case Reaches():
            gaps = [min(distance(who.at, each) for each in area(moment.squares)) for who in travellers(scene, moment)]
            if not gaps:
                return PHRASES["out_of_reach"]
            if moment.everyone:
                return PHRASES["there"].format(count=gaps.count(0), all=len(gaps))
            return PHRASES["squares"].format(squares=counted(min(gaps), "square")) if min(gaps) else ""
        case IsDown() if moment.subject.is_side:
            return PHRASES["standing"].format(count=sum(who.standing for who in named))
        case IsDown():
            who = named[0]
            if who.role == "object" and who.standing and not who.hidden:
                return PHRASES["injuries"].format(count=injuries_on(scene, who), all=scene.breaks_at(who))
            return PHRASES["got_away"] if has_got_away(who) else PHRASES["health"].format(state=plain(health_word(who)))
        case Spent():
            shares = [scene.used(who, moment.resource) for who in named if not who.hidden]
            return PHRASES["share"].format(percent=floor(100 * max(shares))) if shares else ""
        case _:
            assert_never(moment)


def goal_lines(scene: Scene, side: str | None = None) -> list[str]:
    """Return a line for each goal. Those of `side` come first, and other sides' are marked as dangers."""
    lines = []
    for cue, goal in sorted(scene.encounter.goals, key=lambda each: fold(each[1].side) != fold(side or each[1].side)):
        mark = "🎯" if fold(goal.side) == fold(side or goal.side) else "⛔"
        how_near = progress(scene, cue.awaits) if scene.encounter.phase != "ended" else ""
        lines.append(f"{mark} {goal_text(scene, cue.when, goal, brief=True)}" + (f" ({how_near})" if how_near else ""))
    return lines
