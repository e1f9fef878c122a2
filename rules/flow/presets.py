"""Lays out a new encounter from a pack's preset, or from one that a GM has saved."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest

from rules.combat.fight import Fight
from rules.combat.words import keep_for_opening, sheet_author
from rules.content.moments import Moment, Spent, Subject, SubjectFinder, finder, parse_moment, trigger_of
from rules.content.pack import Pack
from rules.content.preset import Group, PlannedCue, PlannedGoal, Preset
from rules.content.references import groups_in
from rules.content.tables import WALL
from rules.flow import cues, lineup, rooms
from rules.flow.between_fights import fitted
from rules.model import commands
from rules.model.commands import FOES, PLAYERS, Add, Cued, Redraw, Win
from rules.model.marks import Carried, PortraitRef
from rules.model.order import Order
from rules.model.saved import CueDetail, NpcState, SavedEncounter
from rules.model.state import Combatant
from rules.model.words import stripped, written_by
from rules.util.grid import parse_square
from rules.util.names import fold, unique_name
from rules.util.refusal import Refusal
from rules.util.terms import words
from rules.util.walls import unpacked

ADD_THE_PACK = "Add the pack that this encounter was saved with, using /pack add."


def lay_out(fight: Fight, preset: Preset, author: int | None = None) -> None:
    encounter = fight.encounter
    saved = preset if isinstance(preset, SavedEncounter) else SavedEncounter(name=preset.name)
    lineup.redraw(fight, Redraw(width=preset.width, height=preset.height, terrain={WALL: preset.walls}))
    rooms.set_walls(fight, unpacked(saved.plan.thin_walls), saved.plan.doors)
    encounter.art = saved.art
    lineup.redraw(fight, Redraw(terrain=preset.terrain, rooms=preset.rooms, doors=preset.doors))
    encounter.muster = parse_square(preset.muster or "")
    if saved.settings:  # whether wounds carry over is the server's choice
        encounter.settings = saved.settings.model_copy(update={"carry": encounter.settings.carry})
    if preset.lethal is not None:
        encounter.settings = encounter.settings.model_copy(update={"lethal": preset.lethal})
    statuses = {key: lineup.status_id(fight, status) for key, status in saved.improvised.items()}
    first = len(encounter.combatants)  # a saved encounter's ids count from here
    for group, state in zip_longest(preset.groups, saved.states):
        addition = _addition(fight, group, author)
        lineup.add(fight, addition.model_copy(update={"at": None}) if state else addition)
        if state:
            _restore(fight, fight.combatants[-1], _counted_from(first, state), statuses)
    for passage in saved.opening:
        keep_for_opening(encounter, None if passage.who is None else first + passage.who, passage.say)
    subject_named = finder(*preset_names(fight.pack, preset), strangers=True)
    plans: list[PlannedCue | PlannedGoal] = [*preset.cues, *preset.goals]
    for planned, detail in zip_longest(plans, saved.details):
        when = _moment(fight.pack, planned.when, detail, subject_named)
        if isinstance(planned, PlannedGoal):
            cues.arm(fight, when, Win(side=planned.side, text=_signed(fight.pack, planned.text, author)))
        else:
            for command in _commands(fight, planned, detail, subject_named, author):
                cues.arm(fight, when, command)


def _moment(pack: Pack, typed: str, detail: CueDetail | None, subject_named: SubjectFinder) -> Moment:
    if detail is None:
        return parse_moment(typed, subject_named, pack.resources)
    if isinstance(trigger := trigger_of(detail.when), Spent):
        _require([trigger.resource], pack.resources)
    return detail.when


def _require(keys: Iterable[str], known: Container[str]) -> None:
    for key in keys:
        if key not in known:
            raise Refusal("invalid", f"This server's rules no longer have {words(key)}. {ADD_THE_PACK}")


def _counted_from(first: int, state: NpcState) -> NpcState:
    """Return an NPC's state with the ids that the saved groups have in this encounter."""

    def moved(order: Order) -> Order:
        named = {key: first + who for key in ("target", "leads") if isinstance(who := getattr(order, key), int)}
        return order.model_copy(update={"may_catch": tuple(first + who for who in order.may_catch), **named})

    applied = (each if each.source is None else replace(each, source=first + each.source) for each in state.applied)
    orders = {key: tuple(map(moved, getattr(state, key))) for key in ("queued", "standing_orders")}
    return state.model_copy(update={"applied": tuple(applied), **orders})


def _restore(fight: Fight, who: Combatant, state: NpcState, statuses: dict[str, str]) -> None:
    """Make a new NPC as its GM left it. `statuses` has the new ids of the improvised ones."""
    pack, carried = fight.pack, Carried(state.wounds, state.resources)
    applied = tuple(replace(each, condition=statuses.get(each.condition, each.condition)) for each in state.applied)
    _require(state.kit, pack.items)
    _require(state.hand + state.discards, pack.playable)
    _require(state.resources, who.resources)
    _require((each.condition for each in applied), pack.conditions)
    _require((each.card for each in state.queued + state.standing_orders), pack.playable)
    if (fitting := fitted(pack, who.sheet, carried)).wounds != state.wounds:
        raise Refusal("invalid", f"{who.name}'s wounds no longer fit this server's rules. {ADD_THE_PACK}")
    for name, value in (dict(state) | {"resources": who.resources | fitting.resources, "applied": applied}).items():
        setattr(who, name, value)
    fight.forget(who, body=True)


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


def _commands(
    fight: Fight, planned: PlannedCue, detail: CueDetail | None, subject_named: SubjectFinder, author: int | None
) -> Iterator[Cued]:
    if planned.narrate.strip():
        yield commands.Narrate(text=stripped(_signed(fight.pack, planned.narrate, author)))
    if planned.map:
        yield Redraw(**dict(planned.map), **(detail.model_dump(include={"muster", "remove"}) if detail else {}))
    if planned.add:
        yield _addition(fight, planned.add, author)
    if status := planned.status:
        yield commands.SetStatus(
            subject=Subject(name=status.who, is_side=detail.on_side) if detail else subject_named(status.who, False),
            status=status.condition,
            on=not status.clear,
            ticks=status.ticks,
            source=status.source,
        )
    if planned.hold:
        yield commands.Pause()
