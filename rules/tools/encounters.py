"""Checks on a pack's encounters: that their cues and goals name someone, and could come about."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from rules.content.definitions import Improvised
from rules.content.faults import Fault
from rules.content.moments import (
    NOT_FOR_A_GOAL,
    AtRound,
    Every,
    Moment,
    Opens,
    Reaches,
    Subject,
    SubjectFinder,
    finder,
    parse_moment,
    trigger_of,
)
from rules.content.pack import Pack
from rules.content.preset import PlannedCue, PlannedGoal, Preset
from rules.content.references import groups_in, largest_map, off_the_map, preset_faults, statuses_in, under
from rules.flow.lineup import MAX_IMPROVISED, MAX_SIDES
from rules.flow.presets import preset_names
from rules.model.commands import FOES, PLAYERS, Add, Pause, SetCue, Start
from rules.resolver import open_encounter, resolve
from rules.util.grid import area, square_name
from rules.util.names import fold, listing, squeezed
from rules.util.refusal import Refusal
from rules.util.terms import MAX_CUES

MAX_REHEARSED = 50  # in one file, since each is laid out


def encounter_faults(pack: Pack, spared: Collection[str] = ()) -> Iterator[Fault]:
    for name, preset in pack.encounters.items():
        if f"encounters.{name}" in spared:
            continue
        faults = [*_side_faults(preset), *_cue_count_faults(preset), *_improvised_faults(pack, preset)]
        if (preset.cues or preset.goals) and not any(preset_faults(pack, preset)):
            faults += _name_faults(pack, preset)
        yield from under(f"encounters.{name}", faults)


def rehearsal_faults(beneath: Pack, pack: Pack) -> Iterator[Fault]:
    """Starts each new encounter that has cues or goals, as a GM would. The pack must be sound otherwise."""
    new = {
        name: preset
        for name, preset in pack.encounters.items()
        if (preset.cues or preset.goals) and preset != beneath.encounters.get(name)
    }
    if len(new) > MAX_REHEARSED:
        yield "encounters", f"a pack can have {MAX_REHEARSED} encounters with cues or goals. Split it in two"
        return
    for name, preset in new.items():
        yield from under(f"encounters.{name}", _rehearse(pack, preset))


def _side_faults(preset: Preset) -> Iterator[Fault]:
    sides = {fold(side) for side in (PLAYERS, FOES, *(group.side for _, group in groups_in(preset) if not group.role))}
    if len(sides) > MAX_SIDES:
        yield "groups", f"an encounter has up to {MAX_SIDES} sides, Party and Foes included"


def _cue_count_faults(preset: Preset) -> Iterator[Fault]:
    count = sum(bool(part) for c in preset.cues for part in (c.narrate.strip(), c.map, c.add, c.status, c.hold))
    if count > MAX_CUES:
        problem = f"each narrate, map, add, status and hold is a cue. These are {count}, and the limit is {MAX_CUES}"
        yield "cues", problem


def _improvised_faults(pack: Pack, preset: Preset) -> Iterator[Fault]:
    made_up = [(path, each) for path, each in statuses_in(preset) if isinstance(each, Improvised)]
    taken = {squeezed(each.name): key for key, each in pack.conditions.items()} if made_up else {}
    for path, status in made_up:
        if key := taken.get(squeezed(status.name)):
            yield f"{path}.name", f'conditions.{key} has this name. Choose another, or write condition = "{key}"'
    if len({squeezed(status.name) for _, status in made_up}) > MAX_IMPROVISED:
        yield made_up[-1][0], f"an encounter has up to {MAX_IMPROVISED} improvised statuses. Use fewer"


def _cues_and_goals(preset: Preset) -> Iterator[tuple[str, PlannedCue | PlannedGoal]]:
    yield from ((f"cues[{index}]", cue) for index, cue in enumerate(preset.cues))
    yield from ((f"goals[{index}]", goal) for index, goal in enumerate(preset.goals))


def _exact_finder(pack: Pack, preset: Preset) -> SubjectFinder:
    """Build a lookup of whole names only, since part of one could match a player. It knows ready-made characters."""
    names, sides = preset_names(pack, preset)
    subject_named = finder(names, sides, strangers=True)
    people = {fold(name) for name in (*names, *(each.name for each in pack.characters.values()))}

    def known(typed: str, likely_side: bool) -> Subject:
        subject = subject_named(typed, likely_side)
        if not (subject.name in sides if subject.is_side else fold(subject.name) in people):
            choices = listing([*sides, *names])
            raise Refusal("unknown", f'there is no combatant or side "{typed[:60]}". Choose from: {choices}')
        return subject

    return known


def _name_faults(pack: Pack, preset: Preset) -> Iterator[Fault]:
    known, sides = _exact_finder(pack, preset), preset_names(pack, preset)[1]
    for path, each in _cues_and_goals(preset):
        try:
            yield from _moment_faults(f"{path}.when", parse_moment(each.when, known, pack.resources), preset)
        except Refusal as refusal:
            yield f"{path}.when", refusal.reason
        if isinstance(each, PlannedGoal):
            if fold(each.side) not in map(fold, sides):
                yield f"{path}.side", f'there is no side "{each.side}". Choose from: {listing(sides)}'
        elif each.status:
            for key, name in (("who", each.status.who), ("source", each.status.source)):
                try:
                    if name and known(name, False).is_side and key == "source":
                        yield f"{path}.status.source", f"{name} is a side. Name one combatant"
                except Refusal as refusal:
                    yield f"{path}.status.{key}", refusal.reason


def _moment_faults(path: str, moment: Moment, preset: Preset) -> Iterator[Fault]:
    width, height = largest_map(preset)
    if isinstance(trigger := trigger_of(moment), Reaches):
        if outside := sorted((x, y) for x, y in area(trigger.squares) if x >= width or y >= height):
            yield path, f"{square_name(outside[0])} {off_the_map(width, height)}"
    elif moment == AtRound(round=1) and path.startswith("goals"):
        yield path, "the fight would end as it began. Choose a later round"
    elif isinstance(moment, Every) and path.startswith("goals"):
        yield path, NOT_FOR_A_GOAL


def _rehearse(pack: Pack, preset: Preset) -> Iterator[Fault]:
    try:
        encounter, _ = open_encounter(pack, Start(title="Rehearsal", gm=0, seed=0, preset=preset))
        for sheet in list(pack.characters.values())[:1]:  # to stand where the party musters
            player = Add(sheet=sheet.model_copy(update={"name": "A player"}), side=PLAYERS, npc=False)
            encounter, _ = resolve(pack, encounter, player)
    except Refusal as refusal:
        yield "groups", refusal.reason
        return
    width, height = largest_map(preset)
    encounter, known = replace(encounter, cues=(), width=width, height=height), _exact_finder(pack, preset)
    doors_change = any(cue.map and cue.map.doors for cue in preset.cues)
    for path, each in _cues_and_goals(preset):
        try:
            when = parse_moment(each.when, known, pack.resources)
            if not (doors_change and isinstance(trigger_of(when), Opens)):
                resolve(pack, encounter, SetCue(when=when, command=Pause()))
        except Refusal as refusal:
            yield f"{path}.when", f"at the start, {refusal.reason}"
