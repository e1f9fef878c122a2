"""From a preset to an encounter, and back."""

from collections.abc import Iterator
from typing import assert_never

from rules.combat.fight import Fight
from rules.combat.words import sheet_author
from rules.content.definitions import Improvised
from rules.content.moments import SubjectFinder, as_typed, finder, parse_moment
from rules.content.pack import Pack
from rules.content.preset import Affliction, Group, PlannedCue, PlannedGoal, PlannedStatus, Preset, Redrawing
from rules.content.references import groups_in
from rules.content.tables import WALL
from rules.flow import cues, lineup
from rules.model import commands
from rules.model.commands import FOES, PLAYERS, Add, Cued, Redraw, Win
from rules.model.marks import PortraitRef
from rules.model.state import Combatant, Cue, Encounter
from rules.model.words import stripped, written_by
from rules.util.grid import blocks, parse_square, square_name
from rules.util.names import fold, unique_name
from rules.util.terms import MAX_NAME


def lay_out(fight: Fight, preset: Preset, author: int | None = None) -> None:
    encounter = fight.encounter
    lineup.redraw(fight, Redraw(width=preset.width, height=preset.height, terrain={WALL: preset.walls}))
    lineup.redraw(fight, Redraw(terrain=preset.terrain))
    encounter.muster = parse_square(preset.muster or "")
    if preset.lethal is not None:
        encounter.settings = encounter.settings.model_copy(update={"lethal": preset.lethal})
    for group in preset.groups:
        lineup.add(fight, _addition(fight, group, author))
    subject_named = finder(*preset_names(fight.pack, preset), strangers=True)
    for planned in preset.cues:
        for command in _commands(fight, planned, subject_named, author):
            cues.arm(fight, parse_moment(planned.when, subject_named, fight.pack.resources), command)
    for goal in preset.goals:
        win = Win(side=goal.side, text=_signed(fight.pack, goal.text, author))
        cues.arm(fight, parse_moment(goal.when, subject_named, fight.pack.resources), win)


def _signed(pack: Pack, text: str, author: int | None) -> str:
    """Mark a cue's or goal's text as the author's, unless it was copied from one of the pack's encounters."""
    for ready_made in pack.encounters.values() if author and text else ():
        if any(text == cue.narrate for cue in ready_made.cues) or any(text == goal.text for goal in ready_made.goals):
            return text
    return written_by(author, text)


def preset_names(pack: Pack, preset: Preset) -> tuple[list[str], list[str]]:
    """Return the names and sides that a preset's encounter will have, including those added by cues."""
    names: list[str] = []
    sides = {fold(side): side for side in (PLAYERS, FOES)}
    for _, group in groups_in(preset):
        sheet = pack.creatures[group.creature] if isinstance(group.creature, str) else group.creature
        for _ in range(min(group.count, lineup.MAX_EVER_ADDED - len(names))):
            names.append(unique_name(" ".join((group.name or sheet.name).split()), names, numbered=group.count > 1))
        if not group.role:
            sides.setdefault(fold(group.side), group.side)
    return names, list(sides.values())


def _addition(fight: Fight, group: Group, author: int | None) -> Add:
    sheet = fight.pack.creatures[group.creature] if isinstance(group.creature, str) else group.creature
    return Add(
        sheet=sheet.model_copy(update={"name": group.name or sheet.name}),
        side=group.side,
        npc=True,
        count=group.count,
        at=parse_square(group.at or ""),
        hidden=group.hidden,
        elite=group.elite,
        likeness=PortraitRef(fight.encounter.gms[0], group.portrait) if group.portrait else None,
        role=group.role,
        statuses=group.statuses,
        author=sheet_author(fight.pack, sheet, author),
    )


def _commands(fight: Fight, planned: PlannedCue, subject_named: SubjectFinder, author: int | None) -> Iterator[Cued]:
    if planned.narrate.strip():
        yield commands.Narrate(text=stripped(_signed(fight.pack, planned.narrate, author)))
    if planned.map:
        yield Redraw(**dict(planned.map))
    if planned.add:
        yield _addition(fight, planned.add, author)
    if status := planned.status:
        yield commands.SetStatus(
            subject=subject_named(status.who, False),
            status=status.condition,
            on=not status.clear,
            ticks=status.ticks,
            source=status.source,
        )
    if planned.hold:
        yield commands.Pause()


def preset_of(encounter: Encounter, name: str, gm: int | None = None) -> Preset:
    """Save an encounter as a preset: its map, every cue re-armed, and the NPCs unhurt, with the GM's statuses.

    Only portraits that belong to `gm`, who saves it, are kept.
    """
    at_the_start = [who for who in encounter.roster if who.npc and not who.cued]
    party = [who.at for who in encounter.roster if not who.npc and who.side == PLAYERS and encounter.phase == "setup"]
    muster = encounter.muster or next(iter(party), None)
    return Preset(
        name=name,
        width=encounter.width,
        height=encounter.height,
        walls=" ".join(map(square_name, encounter.walls)),
        groups=[_group(encounter, who, gm) for who in sorted(at_the_start, key=lambda who: not who.standing)],
        terrain={kind: blocks(squares) for kind, squares in encounter.terrain.items()},
        muster=muster and square_name(muster),
        cues=[planned for cue in encounter.cues if (planned := _planned(encounter, cue, gm))],
        goals=[PlannedGoal(side=goal.side, when=as_typed(cue.when), text=goal.text) for cue, goal in encounter.goals],
        lethal=None if encounter.settings.lethal else False,
    )


def without_portraits(preset: Preset) -> Preset:
    """Return a copy for another GM to start, since portraits belong to the GM who saved it."""

    def plain(group: Group) -> Group:
        return group.model_copy(update={"portrait": None})

    planned = [cue.model_copy(update={"add": cue.add and plain(cue.add)}) for cue in preset.cues]
    return preset.model_copy(update={"groups": list(map(plain, preset.groups)), "cues": planned})


def _portrait(likeness: PortraitRef | None, gm: int | None) -> str | None:
    return likeness.key if likeness and likeness.owner == gm else None


def _portable(encounter: Encounter, status: str | Improvised) -> str | Improvised:
    return encounter.improvised.get(status, status) if isinstance(status, str) else status


def _group(encounter: Encounter, who: Combatant, gm: int | None) -> Group:
    return Group(
        creature=who.sheet,
        name=who.name[-MAX_NAME:],
        side=who.side,
        at=square_name(who.at) if who.standing else None,
        hidden=who.hidden,
        elite=who.elite,
        role=who.role,
        portrait=_portrait(who.likeness, gm),
        statuses=[
            Affliction(condition=_portable(encounter, each.condition), ticks=each.ticks)
            for each in who.applied
            if each.source is None or (encounter.phase == "setup" and each.source != who.id)
        ],
    )


def _planned(encounter: Encounter, cue: Cue, gm: int | None) -> PlannedCue | None:
    when = as_typed(cue.when)
    match command := cue.command:
        case Add():
            same = command.model_dump(include={"count", "side", "hidden", "elite", "role", "statuses"})
            at = command.at and square_name(command.at)
            group = Group(creature=command.sheet, at=at, portrait=_portrait(command.likeness, gm), **same)
            return PlannedCue(when=when, add=group)
        case commands.Narrate():
            return PlannedCue(when=when, narrate=command.text)
        case Redraw():
            return PlannedCue(when=when, map=Redrawing(**command.model_dump(include=set(Redrawing.model_fields))))
        case commands.SetStatus():
            status = PlannedStatus(
                who=command.subject.name[-MAX_NAME:],
                condition=_portable(encounter, command.status),
                ticks=command.ticks,
                source=command.source and command.source[-MAX_NAME:],
                clear=not command.on,
            )
            return PlannedCue(when=when, status=status)
        case commands.Pause():
            return PlannedCue(when=when, hold=True)
        case Win():
            return None
        case _:
            assert_never(command)
