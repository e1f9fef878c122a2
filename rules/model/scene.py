"""An encounter seen through its pack: everything that is worked out rather than stored."""

from dataclasses import dataclass
from functools import cached_property

from rules.basics.grid import Grid
from rules.content.definitions import Condition
from rules.content.pack import Pack
from rules.content.tables import BodyPlan
from rules.model.body import Body, examine
from rules.model.state import Combatant, Encounter

BODIES_KEPT = 256
# A step looks at three scenes (before, during and after), which share most sheets and wounds. Those are immutable, so
# they are known by identity; each entry holds on to them, so that their ids cannot be used again.
_examined: dict[tuple[int, int, int, bool], tuple[Body, object]] = {}


def _body_of(pack: Pack, combatant: Combatant) -> Body:
    sheet, wounds = combatant.sheet, combatant.wounds
    key = id(pack), id(sheet), id(wounds), combatant.bare_handed
    known = _examined.get(key)
    if known is None:
        if len(_examined) >= BODIES_KEPT:
            _examined.clear()
        known = _examined[key] = examine(pack, sheet, wounds, bare_handed=combatant.bare_handed), (pack, sheet, wounds)
    return known[0]


@dataclass(slots=True)
class Form:
    """A combatant's conditions, and their combined effect."""

    conditions: dict[str, Condition]
    suppressed: dict[str, str]  # by ladder or condition: the condition that holds it off
    actions: int
    damage: float = 1
    defence: float = 1
    footwork: float = 1


class Scene:
    def __init__(self, pack: Pack, encounter: Encounter) -> None:
        self.pack = pack
        self.numbers = pack.numbers
        self.encounter = encounter
        self.combatants = encounter.combatants
        self._bodies: dict[int, Body] = {}
        self._forms: dict[int, Form] = {}
        self._combined: dict[tuple[tuple[str, str], ...], Form] = {}  # most wounds change no condition

    @cached_property
    def grid(self) -> Grid:
        return Grid(self.encounter.width, self.encounter.height, self.encounter.walls)

    def body(self, combatant: Combatant) -> Body:
        body = self._bodies.get(combatant.id)
        if body is None:
            body = self._bodies[combatant.id] = _body_of(self.pack, combatant)
        return body

    def form(self, combatant: Combatant) -> Form:
        form = self._forms.get(combatant.id)
        if form is None:
            form = self._forms[combatant.id] = self._work_out_form(combatant)
        return form

    def forget(self, combatant: Combatant, *, body: bool = False) -> None:
        """Call after a change to resources or conditions, and with `body` after one to wounds or gear."""
        self._forms.pop(combatant.id, None)
        if body:
            self._bodies.pop(combatant.id, None)

    def plan(self, combatant: Combatant) -> BodyPlan:
        return self.pack.bodies[combatant.sheet.body]

    def bleeding(self, combatant: Combatant) -> int:
        return self.body(combatant).bleeding if combatant.standing and self.encounter.phase != "ended" else 0

    def used(self, combatant: Combatant, resource: str) -> float:
        """The share of a resource that is used up, from 0 to 1."""
        table = self.pack.resources[resource]
        return round(table.used(combatant.resources.get(resource, table.start)) / table.maximum, 9)

    def enemies(self, combatant: Combatant) -> list[Combatant]:
        side = combatant.side
        return [other for other in self.combatants if other.status == "standing" and other.side != side]

    def allies(self, combatant: Combatant) -> list[Combatant]:
        return [o for o in self.combatants if o.standing and o.side == combatant.side and o is not combatant]

    def actions_left(self, combatant: Combatant) -> int:
        """In their open turn, or else in their next."""
        turn = self.encounter.turn_of(combatant)
        return self.form(combatant).actions - (turn.spent if turn else 0)

    def _work_out_form(self, combatant: Combatant) -> Form:
        pack = self.pack
        found = {applied.condition: applied.condition for applied in combatant.applied}  # each with its ladder
        for ladder, resource, rungs in pack.ladders:
            if resource in combatant.resources:
                used = pack.resources[resource].used(combatant.resources[resource])
                if used < rungs[-1][0]:
                    continue
                for level, name in rungs:
                    if used >= level:
                        found.setdefault(name, ladder)
                        break
        if combatant.wounds:
            senses = self.body(combatant).senses
            for name, condition in pack.sense_conditions.items():
                for sense, level in condition.below.items():
                    if senses[sense] < level:
                        found.setdefault(name, name)
        key = tuple(found.items())
        if key not in self._combined:
            self._combined[key] = self._combine(found)
        return self._combined[key]

    def _combine(self, found: dict[str, str]) -> Form:
        pack = self.pack
        suppressed = {held: name for name in found for held in pack.conditions[name].suppresses}
        form = Form({}, suppressed, self.numbers.actions)
        limits = []
        for name, ladder in found.items():
            condition = pack.conditions[name]
            if condition.downs or not (ladder in suppressed or name in suppressed):
                form.conditions[name] = condition
                form.damage *= condition.damage
                form.defence *= condition.defence
                form.footwork *= condition.footwork
                form.actions += condition.extra_actions
                if condition.max_actions is not None:
                    limits.append(condition.max_actions)
        form.actions = min([form.actions, *limits])
        return form
