"""Turns an encounter into a saved one that a GM can start again, and lists what saving leaves out."""

from collections.abc import Iterator
from dataclasses import replace
from typing import assert_never

from rules.combat.words import MAX_PASSAGES
from rules.content.definitions import Improvised
from rules.content.moments import as_typed
from rules.content.preset import Affliction, Group, PlannedCue, PlannedGoal, PlannedStatus, Redrawing
from rules.flow.prepared import as_prepared
from rules.model import commands
from rules.model.commands import PLAYERS, Add, Redraw, Win
from rules.model.marks import FloorPlan, PortraitRef
from rules.model.order import Order
from rules.model.saved import CueDetail, NpcState, SavedEncounter
from rules.model.scene import Scene
from rules.model.state import Combatant, Cue, Encounter
from rules.util.grid import Grid, blocks, square_name
from rules.util.names import listing
from rules.util.terms import MAX_NAME


def _cast(encounter: Encounter) -> list[Combatant]:
    """Return the NPCs to save. After a beginning the fallen come last, so that they take nobody's square."""
    cast = [who for who in encounter.roster if who.npc and not who.cued]
    return sorted(cast, key=lambda who: encounter.has_begun and not who.standing)


def saved_encounter(scene: Scene, name: str, gm: int | None = None) -> SavedEncounter:
    """Save an encounter as it is prepared. Once it has begun, it has its first map, unhurt NPCs and waiting cues.

    Only portraits that belong to `gm`, who saves it, are kept.
    """
    encounter = scene.encounter
    cast = _cast(encounter)
    ids = {who.id: place for place, who in enumerate(cast)}
    party = [who.at for who in encounter.roster if not who.npc and who.side == PLAYERS and not encounter.has_begun]
    drawn = as_prepared(encounter)
    muster, grid = drawn.muster or next(iter(party), None), Scene(scene.pack, drawn).grid
    return SavedEncounter(
        name=name,
        width=drawn.width,
        height=drawn.height,
        walls=" ".join(map(square_name, drawn.walls)),
        groups=[_group(encounter, who, gm, grid) for who in cast],
        terrain={kind: blocks(squares) for kind, squares in drawn.terrain.items()},
        plan=FloorPlan(thin_walls=drawn.thin_walls, doors=drawn.doors),
        art=drawn.art,
        muster=muster and square_name(muster),
        cues=[planned for cue in encounter.cues if (planned := _planned(encounter, cue, gm))],
        goals=[PlannedGoal(side=goal.side, when=as_typed(cue.when), text=goal.text) for cue, goal in encounter.goals],
        settings=encounter.settings,
        improvised=encounter.improvised,
        states=[] if encounter.has_begun else [_state(scene, who, ids) for who in cast],
        details=[_detail(cue) for cue in sorted(encounter.cues, key=lambda cue: cue.is_goal)],
        opening=[
            replace(each, who=None if each.who is None else ids[each.who])
            for each in encounter.opening
            if each.who is None or each.who in ids
        ],
    )


def left_out(encounter: Encounter, gm: int) -> Iterator[str]:
    """Yield a phrase for each thing that saving does not keep."""
    cast = _cast(encounter)
    ids = {None, *(who.id for who in cast)}
    losses = {
        "players' characters, and whatever was done to": [who for who in encounter.roster if not who.npc],
        "the player, orders and drafts of": [who for who in cast if who.owner],
        "another member's portrait for": [who for who in cast if who.likeness and who.likeness.owner != gm],
        "the opening words of": [
            encounter.combatants[each.who or 0] for each in encounter.opening if each.who not in ids
        ],
    }
    if encounter.has_begun:
        losses["now that the fight has begun, the wounds, gauges, statuses, gifts, orders and drafts of"] = cast
    else:
        losses["orders aimed at someone who is not saved, for"] = [
            who
            for who in cast
            if any(other not in ids for each in who.queued + who.standing_orders for other in _named(each).values())
        ]
        losses["the source of a status on"] = [who for who in cast if any(a.source not in ids for a in who.applied)]
    for what, whose in losses.items():
        if whose:
            yield f"{what} {listing(who.name for who in whose)}"
    if encounter.has_begun:
        yield "words posted since the fight began"
    if len(encounter.opening) >= MAX_PASSAGES and not encounter.private:
        yield f"any words after the first {MAX_PASSAGES} passages"
    if len(encounter.gms) > 1:
        yield "the other GMs"


def without_portraits(saved: SavedEncounter) -> SavedEncounter:
    """Return a copy for another GM to start, since portraits belong to the GM who saved it."""

    def plain(group: Group) -> Group:
        return group.model_copy(update={"portrait": None})

    planned = [cue.model_copy(update={"add": cue.add and plain(cue.add)}) for cue in saved.cues]
    return saved.model_copy(update={"groups": list(map(plain, saved.groups)), "cues": planned})


def _named(order: Order) -> dict[str, int]:
    """Return the combatants that an order cannot do without, by field."""
    return {field: who for field, who in (("target", order.target), ("leads", order.leads)) if isinstance(who, int)}


def _state(scene: Scene, who: Combatant, ids: dict[int, int]) -> NpcState:
    def renumbered(other: int | None) -> int | None:
        return None if other is None else ids.get(other)

    def saved(others: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(ids[other] for other in others if other in ids)

    def kept(orders: tuple[Order, ...]) -> list[Order]:
        return [
            each.model_copy(
                update={"may_catch": saved(each.may_catch), **{key: ids[other] for key, other in _named(each).items()}}
            )
            for each in orders
            if all(other in ids for other in _named(each).values())
        ]

    changed = {
        "resources": {key: level for key, level in who.resources.items() if level != scene.pack.resources[key].start},
        "applied": [replace(each, source=renumbered(each.source)) for each in who.applied],
        "queued": kept(who.queued),
        "standing_orders": kept(who.standing_orders),
    }
    if who.owner:  # they are that member's, and private
        changed |= {"queued": [], "standing_orders": [], "drafts": []}
    return NpcState.model_validate({name: getattr(who, name) for name in NpcState.model_fields} | changed)


def _detail(cue: Cue) -> CueDetail:
    command = cue.command
    return CueDetail(
        when=cue.when,
        on_side=isinstance(command, commands.SetStatus) and command.subject.is_side,
        muster=command.muster if isinstance(command, Redraw) else None,
        remove=command.remove if isinstance(command, Redraw) else None,
    )


def _portrait(likeness: PortraitRef | None, gm: int | None) -> str | None:
    return likeness.key if likeness and likeness.owner == gm else None


def _portable(encounter: Encounter, status: str | Improvised) -> str | Improvised:
    return encounter.improvised.get(status, status) if isinstance(status, str) else status


def _group(encounter: Encounter, who: Combatant, gm: int | None, grid: Grid) -> Group:
    has_square = who.standing and grid.contains(who.at) and who.at not in grid.walls  # a cue may have made it
    return Group(
        creature=who.sheet,
        name=who.name[-MAX_NAME:],
        side=who.side,
        at=square_name(who.at) if has_square else None,
        hidden=who.hidden,
        elite=who.elite,
        role=who.role,
        portrait=_portrait(who.likeness, gm),
        statuses=[
            Affliction(condition=_portable(encounter, each.condition), ticks=each.ticks)
            for each in who.applied
            if each.source is None and encounter.has_begun  # before that, its `NpcState` has them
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
