"""A pack's numbers and tables, which fill the blanks in the topics."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from bot.features.help.content import (
    GRADES,
    burning,
    duration,
    entering,
    injury_cause,
    onset,
    shots,
    style_effects,
    terrain_effects,
)
from bot.features.help.mechanics import predicate_text, rule_text
from bot.framework.messages.text import plain
from bot.render.describe import applicable, condition_effects, counted, signed, weapon_text, wound_effect_text
from rules.combat.wounds import MAX_WOUNDS
from rules.content.language import AddGuard, Check, DealCard, Effect, Protect, Rouse, Stanch, walk
from rules.content.pack import Pack
from rules.flow.lineup import MAX_IMPROVISED
from rules.model.commands import DEFEND
from rules.util.terms import HIGHEST_RANK, LOWEST_RANK, MAX_CUES, MAX_FATE, MAX_GOALS, words


class Table(NamedTuple):
    """A table of Markdown cells. The first column names the row, and a cell may be empty."""

    heading: tuple[str, ...]
    rows: list[tuple[str, ...]]

    def as_list(self) -> list[str]:
        """Write the table as a list, since Discord has no tables. Past two columns, each cell is labelled."""
        labels = [f"{label.lower()} " if len(self.heading) > 2 else "" for label in self.heading[1:]]
        return [
            f"- **{name}**: " + " · ".join(label + cell for label, cell in zip(labels, cells, strict=True) if cell)
            for name, *cells in self.rows
        ]

    def as_grid(self) -> list[str]:
        head, *body = (f"| {' | '.join(row)} |" for row in (self.heading, *self.rows))
        return [head, "|---" * len(self.heading) + "|", *body]


Rows = Iterator[tuple[str, ...]]  # a table's heading, and then its rows
MODIFIERS = ("aimed", "off_hand", "per_injury", "spell_dodge", "subdue")
CARRIED = {"whole": "all", "none": "none"}
# The rules that a pack may be without, each with something that is true if it has them.
FEATURES: dict[str, Callable[[Pack], object]] = {
    "adrenaline": lambda pack: any("adrenaline" in name for name in pack.conditions),
    "aimed_part": lambda pack: pack.numbers.aimed_part is not None,
    "breath": lambda pack: any(each.do == "hold_bleeding" for each in pack.cards[DEFEND].played_effects),
    "burn": lambda pack: any(each.burn for each in pack.conditions.values()),
    "efforts": lambda pack: pack.efforts,
    "injuries": lambda pack: pack.injuries,
    "reloading": lambda pack: pack.reloading,
    "severs_parts": lambda pack: pack.numbers.severs_parts,
    "styles": lambda pack: pack.styles,
}


def figures(pack: Pack) -> dict[str, str]:
    """Return the values for the topics' blanks: each of the pack's `[numbers]`, and a few that follow from them."""
    numbers = pack.numbers
    present = [(name, value) for name, value in numbers if value is not None]
    found = {name: value.upper() if isinstance(value, str) else f"{value:g}" for name, value in present}
    return found | {
        **{name: signed(getattr(numbers, name)) for name in MODIFIERS},
        "aimed_part": signed(numbers.aimed + (numbers.aimed_part or 0)),
        "action_count": counted(numbers.actions, "action"),
        "helpless_bonus": signed(-numbers.helpless_dodge),
        "damage_with_grasp": f"{1 - numbers.damage_without_grasp:g}",
        "aid_rest": counted(numbers.aid_rest_days, "day"),
        "max_cues": str(MAX_CUES),
        "max_goals": str(MAX_GOALS),
        "max_improvised": str(MAX_IMPROVISED),
        "max_fate": str(MAX_FATE),
        "ranks": f"{LOWEST_RANK} to {HIGHEST_RANK}",
        "max_wounds": str(MAX_WOUNDS),
        "unarmed": weapon_text(pack.unarmed),
    }


def _roll(faces: tuple[int, int]) -> str:
    return f"{faces[0]}–{faces[1]}"


def _resources(pack: Pack) -> Rows:
    yield "Resource", "Starts at", "Range", "Note"
    for row in pack.resources.values():
        notes = applicable(
            (row.unit, f"{row.per_unit} points are shown as 1 {plain(row.unit)}"),
            (row.fatal, "death when it is used up"),
        )
        yield plain(row.name), f"{row.start:g}", f"0 to {row.maximum:g}", notes


def _recovery(pack: Pack) -> Rows:
    yield "Resource", "Harm kept", "A day's rest mends"
    for row in pack.resources.values():
        yield plain(row.name), CARRIED.get(row.carried, f"{100 * pack.numbers.carried_share:g}%"), f"{row.rest:g}"


def _locations(pack: Pack) -> Rows:
    yield "Location", "d100", "Critical at injury", "Kind", "Parts"
    for body in pack.bodies.values():
        for name, row in body.locations.items():
            label = f"{plain(body.name)}, {words(name)}{' (core)' if name == body.core else ''}"
            yield label, _roll(row.roll), str(row.critical_at), words(row.kind), words(row.parts or row.kind)


def _parts(pack: Pack) -> Rows:
    yield "Part", "d100", "Pain", "Trauma", "Artery", "Hangs from", "Serves"
    for table, parts in pack.parts.items():
        for name, row in parts.items():
            label, artery = f"{words(table).capitalize()}, {words(name)}", str(row.artery or "")
            pain, trauma = (f"×{each:g}" for each in row.multipliers)
            yield label, _roll(row.roll), pain, trauma, artery, words(row.parent or ""), row.serves or ""


def _kinds(pack: Pack) -> Rows:
    yield "Kind", "Role", "Damage", "Knockout", "Hinders"
    for name, row in pack.location_kinds.items():
        hinders = ", ".join(each if each == "casting" else each.upper() for each in row.hinders)
        yield words(name).capitalize(), row.role, f"×{row.damage:g}", "possible" if row.knockout else "", hinders


def _wound_effects(pack: Pack) -> Rows:
    yield "Injury", "Wound effect"
    for name, kind in pack.location_kinds.items():
        for grade, each in zip(GRADES, kind.effects or (), strict=False):
            effect = pack.wound_effects[each]
            blood = f" ({effect.bleeding} blood)" if effect.bleeding else ""
            yield f"{words(name).capitalize()}, {grade}", f"{plain(effect.name)}: {wound_effect_text(effect)}{blood}"


def _severities(pack: Pack) -> Rows:
    yield "Severity", "Integrity", "Pain", "Trauma"
    for name, row in pack.severities.items():
        yield name.capitalize(), f"{row.integrity:g}", f"{row.pain:g}", f"{row.trauma:g}"


def _conditions(pack: Pack) -> Rows:
    yield "Condition", "At", "Effect"
    for row in pack.conditions.values():
        if row.at or row.below:
            yield plain(row.name), onset(pack, row), condition_effects(pack, row)


def _statuses(pack: Pack, named: str = "") -> Rows:
    yield "Status", "Effect"
    for name, row in pack.conditions.items():
        if named in name and not (row.at or row.below):
            lasts = duration(pack, row)
            facts = [f"{condition_effects(pack, row)}.", f"Lasts {lasts}." if lasts else ""]
            facts += [burning(pack, row), injury_cause(pack, row)]
            facts += [rule_text(pack, rule) for rule in row.listeners]
            yield plain(row.name), " ".join(filter(None, facts))


def _actions(pack: Pack) -> Rows:
    yield "Action", "What it does"
    for card in pack.cards.values():
        if "innate" in card.tags and not card.effort:
            guard = sum(effect.amount for effect in card.played_effects if isinstance(effect, AddGuard))
            untold = guard and f"{signed(guard)} guard" not in card.text
            yield plain(card.name), plain(card.text) + (f" ({signed(guard)} guard)" if untold else "")


def _efforts(pack: Pack) -> Rows:
    yield "Effort", "What it does"
    for card in (pack.cards[name] for name in pack.efforts):
        who = f" Only if {predicate_text(pack, card.needs)}." if card.needs else ""
        yield plain(card.name), plain(card.text) + who


def _injuries(pack: Pack) -> Rows:
    yield "Status", "Effect"
    for row in (pack.conditions[name] for name in pack.injuries):
        yield plain(row.name), f"{condition_effects(pack, row)}. {injury_cause(pack, row)}"


def _styles(pack: Pack) -> Rows:
    yield "Styles", "What they add"
    alike: dict[str, list[str]] = {}
    for name, style in pack.styles.items():
        alike.setdefault(style_effects(style) or "nothing", []).append(words(name))
    for effects, names in alike.items():
        yield ", ".join(names).capitalize(), effects


def _actions_with(wanted: Callable[[Effect], bool], pack: Pack) -> Rows:
    """List basic actions by their effects, since house rules may have another card under the usual id."""
    yield "Action", "What it does"
    for card in pack.cards.values():
        if "innate" in card.tags and not card.effort and any(map(wanted, card.played_effects)):
            yield plain(card.name), plain(card.text)


def _duds(pack: Pack) -> Rows:
    yield "Dud", "What it does"
    for card in pack.cards.values():
        if "involuntary" in card.tags:
            dealing = [rule for rule in card.listeners if any(isinstance(e, DealCard) for e in walk(rule.effects))]
            yield plain(card.name), " ".join([plain(card.text), *(rule_text(pack, rule) for rule in dealing)])


def _casters(pack: Pack) -> Rows:
    yield "Caster", "Stat"
    for name, stat in pack.casters.items():
        yield words(name).capitalize(), stat.upper()


def _terrain(pack: Pack) -> Rows:
    yield "Terrain", "To enter", "Shots", "Also"
    for row in pack.terrain.values():
        yield (
            plain(row.name),
            entering(row),
            shots(row),
            " ".join([plain(row.text), *terrain_effects(pack, row)]).strip(),
        )


TABLES: dict[str, Callable[[Pack], Rows]] = {
    "actions": _actions,
    "adrenaline": partial(_statuses, named="adrenaline"),
    "aid": partial(_actions_with, lambda effect: isinstance(effect, Stanch | Rouse | Protect)),
    "casters": _casters,
    "conditions": _conditions,
    "contests": partial(_actions_with, lambda effect: isinstance(effect, Check) and effect.against is not None),
    "duds": _duds,
    "efforts": _efforts,
    "injuries": _injuries,
    "kinds": _kinds,
    "locations": _locations,
    "parts": _parts,
    "recovery": _recovery,
    "resources": _resources,
    "severities": _severities,
    "statuses": _statuses,
    "styles": _styles,
    "terrain": _terrain,
    "wound_effects": _wound_effects,
}
