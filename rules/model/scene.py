"""An encounter seen through its pack: everything that is worked out rather than stored."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Generic, TypeVar
from weakref import ref

from rules.content.definitions import Condition
from rules.content.pack import Pack
from rules.content.sheet import Sheet
from rules.content.tables import WALL, BodyPlan, Terrain
from rules.model.body import Body, BodyLayout, examine, layout_of
from rules.model.state import Combatant, Encounter
from rules.util.grid import Grid
from rules.util.numbers import exact
from rules.util.terms import Reasons, Square
from rules.util.walls import Door, DoorState

T = TypeVar("T")

MAX_CACHED_BODIES = 256  # and as many layouts
MAX_CACHED_MODIFIERS = 1024


class _IdentityCache(Generic[T]):
    """A cache of values derived from sheets and wounds, shared by the scenes before, during and after a step.

    Sheets and wounds are immutable, so their ids are the keys. Each entry holds on to them, so that the ids cannot be
    reused. A pack may be large, so it is held by a weak reference.
    """

    def __init__(self) -> None:
        self._entries: dict[tuple[int, ...], tuple[T, ref[Pack], object]] = {}

    def get(self, pack: Pack, key: tuple[int, ...]) -> T | None:
        entry = self._entries.get(key)
        return entry[0] if entry and entry[1]() is pack else None

    def put(self, pack: Pack, key: tuple[int, ...], value: T, *sources: object) -> T:
        if len(self._entries) >= MAX_CACHED_BODIES:
            self._entries.clear()
        self._entries[key] = value, ref(pack), sources
        return value


_body_cache, _layout_cache = _IdentityCache[Body](), _IdentityCache[BodyLayout]()


def is_disarmed(pack: Pack, combatant: Combatant) -> bool:
    """Return whether a condition has taken their weapon."""
    for applied in combatant.applied:
        if applied.condition in pack.disarming:
            return pack.can_be_dropped(pack.weapon(combatant.sheet.weapon))
    return False


def _body_of(pack: Pack, combatant: Combatant) -> Body:
    sheet, wounds = combatant.sheet, combatant.wounds
    bare_handed = combatant.bare_handed or is_disarmed(pack, combatant)
    key = id(pack), id(sheet), id(wounds), bare_handed
    return _body_cache.get(pack, key) or _body_cache.put(
        pack, key, examine(pack, sheet, wounds, bare_handed=bare_handed), sheet, wounds
    )


def _layout_of(pack: Pack, sheet: Sheet) -> BodyLayout:
    key = id(pack), id(sheet)
    return _layout_cache.get(pack, key) or _layout_cache.put(pack, key, layout_of(pack, sheet), sheet)


@lru_cache(maxsize=8)
def _modifier_cache(digest: str) -> "dict[tuple[tuple[str, str], ...], Modifiers]":
    """Return one pack's cache of `Modifiers`, keyed by conditions. Few sets of conditions ever come up."""
    return {}


@lru_cache(maxsize=64)
def _grid(
    width: int,
    height: int,
    kinds: tuple[tuple[Terrain, tuple[Square, ...]], ...],
    thin_walls: str,
    doors: tuple[Door, ...],
    passes: tuple[DoorState, ...],
) -> Grid:
    """Build a map's grid. It is cached between steps, along with its lines of sight."""
    ground = [(square, kind) for kind, squares in kinds for square in squares]
    return Grid(
        width,
        height,
        [square for square, kind in ground if kind.is_closed],
        opaque=[square for square, kind in ground if kind.blocks_shots],
        costs={square: kind.cost for square, kind in ground if kind.cost > 1},
        hazards=[square for square, kind in ground if kind.hazard],
        poor=[square for square, kind in ground if kind.hit + kind.dodge + kind.obscures < 0],
        drops=[square for square, kind in ground if kind.fall],
        thin_walls=thin_walls,
        doors=doors,
        passes=passes,
    )


@dataclass(slots=True)
class Modifiers:
    """A combatant's conditions, and their combined effect."""

    conditions: dict[str, Condition]
    suppressed: dict[str, str]  # by ladder or condition: the condition that holds it off
    actions: int
    damage: float = 1
    defence: float = 1
    footwork: float = 1
    downs: bool = False
    dodges: Reasons = field(default_factory=list)
    checks: Reasons = field(default_factory=list)


class Scene:
    def __init__(self, pack: Pack, encounter: Encounter) -> None:
        self._own_pack = self.pack = pack
        # Read at every event, and a model's attributes are slow.
        self.numbers = pack.numbers
        self.carriers = pack.carriers
        self.heard = pack.heard
        self.listeners = pack.listeners
        self.encounter = encounter
        self.combatants = encounter.combatants
        self._ground: dict[Square, Terrain] | None = None
        self._grid: Grid | None = None
        self._layouts: dict[int, BodyLayout] = {}
        self._bodies: dict[int, Body] = {}
        self._modifiers: dict[int, Modifiers] = {}
        self._derived = pack.derived_conditions
        self._combined = _modifier_cache(pack.digest)
        if encounter.improvised:
            self.learn_statuses()

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle it without its caches."""
        return Scene, (self._own_pack, self.encounter)

    def learn_statuses(self) -> None:
        """Makes the GM's improvised statuses part of the pack, as far as this scene is concerned."""
        made_up = {key: each.condition for key, each in self.encounter.improvised.items()}
        self.pack = self._own_pack.model_copy(update={"conditions": self._own_pack.conditions | made_up})
        self._modifiers, self._combined = {}, {}

    @property
    def laid(self) -> dict[str, tuple[Square, ...]]:
        """The squares of each kind of terrain that is on the map."""
        terrain = {WALL: self.encounter.walls, **self.encounter.terrain}
        return {kind: squares for kind, squares in terrain.items() if squares}

    # Not `cached_property`, which would slow every other attribute of a scene.
    @property
    def ground(self) -> dict[Square, Terrain]:
        """The terrain on each square. Bare squares are left out."""
        if self._ground is None:
            self._ground = {
                square: self.pack.terrain[kind] for kind, squares in self.laid.items() for square in squares
            }
        return self._ground

    @property
    def grid(self) -> Grid:
        """The map as it is for someone who can open a door that is shut."""
        if self._grid is None:
            self._grid = self.grid_passing("shut")
        return self._grid

    @property
    def has_rooms(self) -> bool:
        """Whether the map has thin walls or doors."""
        return bool(self.encounter.thin_walls or self.encounter.doors)

    def grid_passing(self, *states: DoorState) -> Grid:
        """Return the map with paths through the doors in these states."""
        encounter = self.encounter
        kinds = tuple((self.pack.terrain[kind], squares) for kind, squares in self.laid.items())
        return _grid(encounter.width, encounter.height, kinds, encounter.thin_walls, encounter.doors, states)

    def with_doors(self, *, were_open: DoorState, others: DoorState) -> "Scene":
        """Return the same scene with its doors in other states, for telling rooms apart."""
        doors = (replace(door, state=were_open if door.state == "open" else others) for door in self.encounter.doors)
        return Scene(self._own_pack, replace(self.encounter, doors=tuple(doors)))

    def grid_for(self, mover: Combatant) -> Grid:
        """Return the map as it is for someone's own paths. Whoever has no hands opens no door."""
        return self.grid if not self.encounter.doors or self.body(mover).hands else self.grid_passing()

    def forget_map(self) -> None:
        """Drop the cached ground and grid. Call it after a change to the map's size, terrain, walls or doors."""
        self._ground = self._grid = None

    def layout(self, combatant: Combatant) -> BodyLayout:
        layout = self._layouts.get(combatant.id)
        if layout is None or layout.sheet is not combatant.sheet:
            layout = self._layouts[combatant.id] = _layout_of(self._own_pack, combatant.sheet)
        return layout

    def body(self, combatant: Combatant) -> Body:
        body = self._bodies.get(combatant.id)
        if body is None:
            body = self._bodies[combatant.id] = _body_of(self._own_pack, combatant)
        return body

    def modifiers(self, combatant: Combatant) -> Modifiers:
        modifiers = self._modifiers.get(combatant.id)
        if modifiers is None:
            modifiers = self._modifiers[combatant.id] = self.work_out_modifiers(combatant)
        return modifiers

    def may_bear(self, combatant: Combatant, conditions: set[str]) -> bool:
        """Return False if the combatant surely has none of these conditions. Seldom has to recompute modifiers."""
        for applied in combatant.applied:
            if applied.condition in conditions:
                return True
        return not (conditions.isdisjoint(self._derived) or conditions.isdisjoint(self.modifiers(combatant).conditions))

    def forget(self, combatant: Combatant, *, body: bool = False) -> None:
        """Drop cached modifiers after a change to resources. After one to wounds, gear or statuses, set `body`."""
        self._modifiers.pop(combatant.id, None)
        if body:
            self._bodies.pop(combatant.id, None)

    def plan(self, combatant: Combatant) -> BodyPlan:
        return self.pack.bodies[combatant.sheet.body]

    def bleeding(self, combatant: Combatant) -> int:
        bleeds = combatant.wounds and combatant.status == "standing" and combatant.role != "object"
        if not bleeds or self.encounter.phase == "ended" or "blood" in combatant.sheet.lacks:
            return 0
        return self.body(combatant).bleeding

    def used(self, combatant: Combatant, resource: str) -> float:
        """The share of a resource that is used up, from 0 to 1."""
        table = self.pack.resources[resource]
        return exact(table.used(combatant.resources.get(resource, table.start)) / table.maximum)

    def enemies(self, combatant: Combatant) -> list[Combatant]:
        side = combatant.side
        if combatant.role:
            return []
        return [o for o in self.combatants if o.status == "standing" and o.side != side and o.role is None]

    def allies(self, combatant: Combatant) -> list[Combatant]:
        return [o for o in self.combatants if o.side == combatant.side and o is not combatant and o.fights]

    def breaks_at(self, thing: Combatant) -> int:
        """The injuries that destroy an object."""
        return self.plan(thing).breaks_at or self.numbers.injuries_to_break

    def actions_left(self, combatant: Combatant) -> int:
        """Return the actions left in the combatant's open turn, or else in their next turn."""
        turn = self.encounter.turn_of(combatant)
        return self.modifiers(combatant).actions - (turn.spent if turn else 0)

    def work_out_modifiers(self, combatant: Combatant) -> Modifiers:
        """Return modifiers without the cache, so also for a copy whose resources or conditions differ."""
        pack, resources, tables = self.pack, combatant.resources, self.pack.resources
        found = {}  # each with its ladder
        for applied in combatant.applied:
            found[applied.condition] = applied.condition
        for ladder, resource, rungs in pack.ladders:
            if resource in resources and (used := tables[resource].used(resources[resource])) >= rungs[-1][0]:
                for level, name in rungs:
                    if used >= level and name not in combatant.sheet.lacks:
                        found.setdefault(name, ladder)
                        break
        for name in self.body(combatant).conditions if combatant.wounds else ():
            found.setdefault(name, name)
        for name in combatant.sheet.lacks:
            found.pop(name, None)
        key = tuple(found.items())
        modifiers = self._combined.get(key)
        if modifiers is None:
            if len(self._combined) >= MAX_CACHED_MODIFIERS:
                self._combined.clear()
            modifiers = self._combined[key] = self._combine(found)
        return modifiers

    def _combine(self, found: dict[str, str]) -> Modifiers:
        pack = self.pack
        suppressed = {held: name for name in found for held in pack.conditions[name].suppresses}
        modifiers = Modifiers({}, suppressed, self.numbers.actions)
        limits = []
        for name, ladder in found.items():
            condition = pack.conditions[name]
            if condition.downs or not (ladder in suppressed or name in suppressed):
                modifiers.conditions[name] = condition
                modifiers.damage *= condition.damage
                modifiers.defence *= condition.defence
                modifiers.footwork *= condition.footwork
                modifiers.actions += condition.extra_actions
                modifiers.downs |= condition.downs
                if condition.max_actions is not None:
                    limits.append(condition.max_actions)
        borne = modifiers.conditions.values()
        modifiers.dodges = [(each.name, each.dodge) for each in borne if each.dodge]
        modifiers.checks = [(each.name, each.check) for each in borne if each.check]
        modifiers.actions = min([modifiers.actions, *limits])
        return modifiers
