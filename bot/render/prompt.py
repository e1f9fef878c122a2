"""The last embed of a step: whose turn it is, or else what comes next. It makes sense without the others."""

from bot.framework.messages.post import Embed
from bot.framework.messages.text import plain
from bot.render.describe import (
    HOW_TO_BEGIN,
    condition_lines,
    counted,
    fate,
    first_few,
    gauge_readings,
    health_word,
    how_to_join,
    short_name,
    shots_lines,
)
from bot.render.descriptions.goals import goal_lines
from bot.render.descriptions.prognosis import bleeding_warning, handicap_lines, near_stage, respite_text, stage_text
from bot.render.events.turns import round_name
from bot.render.layout import BLUE, GAP, GOLD, GREY, cut, length
from bot.render.wording import ground_name, line
from rules.ai.doors import nearest_by_path
from rules.combat.cards import forced_duds
from rules.combat.choosing.choices import patients
from rules.combat.map import doors
from rules.combat.map.obstacles import screen
from rules.combat.wounds import turns_of_grace
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.odds.prognosis import respites
from rules.util.grid import distance, square_name

ROOM = 2400
MORE = "… and more. See /status."
FOES_SHOWN = 3
NAMES_SHOWN = 8
FRIENDS_SHOWN = 3
MAX_FULL_TURNS = 6  # a larger block gets one line each


def prompt(scene: Scene) -> Embed:
    encounter = scene.encounter
    if encounter.phase == "setup":
        title, lines, colour = plain(encounter.title), _setup(scene), BLUE
    elif encounter.phase == "ended":
        title, lines, colour = f"{plain(encounter.title)} is over", _summary(scene), GOLD
    elif encounter.paused:
        title = f"{round_name(encounter.round)}: paused" if encounter.round or encounter.next_turn > 1 else "Paused"
        lines, colour = [line("paused")], GREY
    elif encounter.attempt:
        title, colour = round_name(encounter.round), GREY
        lines = [line("held_for_ruling", name=short_name(scene.combatants[encounter.attempt.actor].name))]
    else:
        goals = goal_lines(scene, next((scene.combatants[turn.who].side for turn in encounter.turns), None))
        title, lines, colour = round_name(encounter.round), goals + _turns(scene, ROOM - length(goals)), BLUE
    return Embed(title=title, description="\n".join(cut(lines, ROOM, MORE)), colour=colour)


def _setup(scene: Scene) -> list[str]:
    sides: dict[str, list[str]] = {}
    for who in scene.encounter.roster:
        sides.setdefault(who.side, []).append(short_name(who.name))
    lines = [f"**{short_name(side)}:** {first_few(names, NAMES_SHOWN)}" for side, names in sides.items()]
    lines += goal_lines(scene)
    steps = [how_to_join(scene), HOW_TO_BEGIN]
    return cut(lines, ROOM - length(steps), MORE) + ([GAP] if lines else []) + steps


def _turns(scene: Scene, room: int) -> list[str]:
    acting = [scene.combatants[turn.who] for turn in scene.encounter.turns]
    shared = _friends_in_danger(scene, acting)
    if len(acting) > 1:
        shared.append(line("any_order"))
    if len(acting) <= MAX_FULL_TURNS:
        turns = [_turn(scene, who) for who in acting]
        apart = [GAP] if any(len(turn) > 2 for turn in turns) else []
        lines = [each for turn in turns for each in (*apart, *turn)][len(apart) :] + shared
        if length(lines) <= room:
            return lines
    return shared + [
        f"**{short_name(who.name)}** at {square_name(who.at)}, {health_word(who)}"
        + "".join(f", must play {plain(scene.pack.cards[dud].name)}" for dud in forced_duds(scene, who)[:1])
        + "".join(f" {warning}" for warning in bleeding_warning(scene, who))
        for who in acting
    ]


def _turn(scene: Scene, who: Combatant) -> list[str]:
    """Describe a combatant whose turn it is, in enough detail to play without the map."""
    foes = sorted(scene.enemies(who), key=lambda foe: distance(who.at, foe.at))
    beside = [short_name(foe.name) for foe in foes if scene.grid.is_near(who.at, foe.at)]
    left = scene.actions_left(who)
    heading = f"**{plain(who.name)}** at {square_name(who.at)}"
    if ground := scene.ground.get(who.at):
        heading += f", {line('stands_in', terrain=plain(ground_name(ground.name)))}"
    if beside:
        heading += f", {line('beside', names=first_few(beside, FOES_SHOWN))}"
    if near := [doors.phrase(door) for door in doors.doors_at(scene, who.at)]:
        heading += f", {line('at_door', doors=first_few(near, FOES_SHOWN))}"
    if left != scene.numbers.actions and not who.hidden:
        heading += f" · {counted(left, 'action')} left"
    lines = [heading]
    for foe in [] if beside else nearest_by_path(scene, who, foes)[:1]:
        gap = distance(who.at, foe.at)
        key = "nearest" if scene.grid.is_near(who.at, foe.at, gap) else "nearest_behind"
        behind = screen(scene, who.at, foe.at) if key != "nearest" else ""
        lines.append(line(key, name=short_name(foe.name), square=square_name(foe.at), gap=gap, screen=behind))
    gauges = [name for name in who.resources if scene.used(who, name)]
    if readings := gauge_readings(scene, who, gauges, numbers=not who.hidden):
        lines.append(" · ".join([health_word(who).capitalize(), *readings]))
    if not who.hidden:
        lines += handicap_lines(scene, who)
    lines += shots_lines(scene, who, numbers=not who.hidden)
    lines += _conditions(scene, who)
    lines += bleeding_warning(scene, who)
    if who.suspended:
        lines.append(line("suspended"))
    if duds := forced_duds(scene, who):
        lines.append(line("forced", cards=", ".join(plain(scene.pack.cards[dud].name) for dud in duds)))
    return lines


def _conditions(scene: Scene, who: Combatant) -> list[str]:
    """Return a line for each condition. One that holds others off, and can run out in this turn, warns of that."""
    ending = {each.condition: each for each in respites(scene, who) if each.turns_fighting == 1 and not who.hidden}
    usual = zip(scene.modifiers(who).conditions, condition_lines(scene, who, numbers=not who.hidden), strict=True)
    return [respite_text(scene, who, ending[name]) if name in ending else text for name, text in usual]


def _friends_in_danger(scene: Scene, acting: list[Combatant]) -> list[str]:
    """Warn of friends who are dying, or whose bleeding will soon tell, the most urgent first."""
    found = []
    for who in scene.combatants if acting else ():
        if (who.side != acting[0].side and not who.role) or who in acting:
            continue
        gap = distance(acting[0].at, who.at)
        by_square = len(acting) > 1 or not scene.grid.is_near(acting[0].at, who.at, gap)
        where = f"at {square_name(who.at)}" if by_square else line("one_step" if gap <= 1 else "steps", gap=gap)
        name, grace, stage = short_name(who.name), turns_of_grace(scene, who), near_stage(scene, who)
        if grace is not None and scene.encounter.settings.lethal:
            key = "friend_dying" if grace else "friend_slipping"
            found.append((False, grace, line(key, name=name, where=where, turns=counted(grace, "turn"))))
        elif stage and (stage.condition is None or any(who in patients(scene, each) for each in acting)):
            text = line("friend_bleeds", name=name, where=where, stage=stage_text(scene, who, stage))
            found.append((stage.condition is not None, stage.turns, text))
    return [text for *_, text in sorted(found, key=lambda each: each[:2])[:FRIENDS_SHOWN]]


def _summary(scene: Scene) -> list[str]:
    """List how the fight ended for everyone, players first. Those who ended alike share a line."""
    encounter, fates = scene.encounter, dict[tuple[str, str], list[str]]()
    for who in sorted(encounter.roster, key=lambda who: (who.owner is None, who.side != encounter.winner, who.side)):
        fates.setdefault((who.side, health_word(who) if who.npc else fate(scene, who)), []).append(short_name(who.name))
    lines = [f"It lasted {counted(rounds, 'round')}."] if (rounds := encounter.rounds_fought) else []
    lines += [f"**{first_few(names, NAMES_SHOWN)}**: {ending}." for (_, ending), names in fates.items()]
    return [*cut(lines, ROOM - 100, MORE), line("epilogue")]
