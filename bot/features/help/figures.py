"""A pack's numbers and tables, which fill the blanks in the topics."""

from collections.abc import Callable
from typing import NamedTuple

from bot.features.help.content import GRADES, duration, entering, onset, shots, terrain_effects
from bot.features.help.mechanics import present, rule_text
from bot.framework.messages.text import plain
from bot.render.describe import condition_effects, counted, signed, weapon_text, wound_effect_text
from rules.combat.wounds import MAX_WOUNDS
from rules.content.language import AddGuard, Check, DealCard, Effect, Protect, Rouse, Stanch, walk
from rules.content.pack import Pack
from rules.flow.custom_statuses import MAX_IMPROVISED
from rules.util.terms import HIGHEST_RANK, LOWEST_RANK, MAX_CUES, MAX_FATE, MAX_GOALS, words


class Table(NamedTuple):
    """Cells are Markdown. The first column names the row, and a cell may be empty."""

    heading: tuple[str, ...]
    rows: list[tuple[str, ...]]

    def as_list(self) -> list[str]:
        """Discord has no tables. With more than two columns, each cell is labelled."""
        labels = [f"{label.lower()} " * (len(self.heading) > 2) for label in self.heading[1:]]
        return [
            f"- **{name}**: " + " · ".join(label + cell for label, cell in zip(labels, cells, strict=True) if cell)
            for name, *cells in self.rows
        ]

    def as_grid(self) -> list[str]:
        head, *body = (f"| {' | '.join(row)} |" for row in (self.heading, *self.rows))
        return [head, "|---" * len(self.heading) + "|", *body]


MODIFIERS = ("aimed", "off_hand", "per_injury", "spell_dodge", "subdue")
CARRIED = {"whole": "all", "none": "none"}


def figures(pack: Pack) -> dict[str, str]:
    """Each of `[numbers]` under its own name, and a few that follow from the pack."""
    numbers = pack.numbers
    found = {name: value.upper() if isinstance(value, str) else f"{value:g}" for name, value in numbers}
    return found | {
        **{name: signed(getattr(numbers, name)) for name in MODIFIERS},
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


def _resources(pack: Pack) -> Table:
    rows: list[tuple[str, ...]] = []
    for row in pack.resources.values():
        notes = present(
            (row.unit, f"{row.per_unit} points are shown as 1 {plain(row.unit)}"),
            (row.fatal, "death when it is used up"),
        )
        rows.append((plain(row.name), f"{row.start:g}", f"0 to {row.maximum:g}", notes))
    return Table(("Resource", "Starts at", "Range", "Note"), rows)


def _recovery(pack: Pack) -> Table:
    share = f"{100 * pack.numbers.carried_share:g}%"
    return Table(
        ("Resource", "Harm kept", "A day's rest mends"),
        [(plain(row.name), CARRIED.get(row.carried, share), f"{row.rest:g}") for row in pack.resources.values()],
    )


def _locations(pack: Pack) -> Table:
    return Table(
        ("Location", "d100", "Critical at injury", "Kind", "Parts"),
        [
            (
                f"{plain(body.name)}, {words(name)}{' (core)' * (name == body.core)}",
                _roll(row.roll),
                str(row.critical_at),
                words(row.kind),
                words(row.parts or row.kind),
            )
            for body in pack.bodies.values()
            for name, row in body.locations.items()
        ],
    )


def _parts(pack: Pack) -> Table:
    return Table(
        ("Part", "d100", "Sensitivity", "Artery", "Hangs from", "Serves"),
        [
            (
                f"{words(table).capitalize()}, {words(name)}",
                _roll(row.roll),
                f"{row.sensitivity:g}",
                str(row.artery or ""),
                words(row.parent or ""),
                row.serves or "",
            )
            for table, parts in pack.parts.items()
            for name, row in parts.items()
        ],
    )


def _kinds(pack: Pack) -> Table:
    return Table(
        ("Kind", "Role", "Damage", "Knockout", "Hinders"),
        [
            (
                words(name).capitalize(),
                row.role,
                f"×{row.damage:g}",
                "possible" * row.knockout,
                ", ".join(each if each == "casting" else each.upper() for each in row.hinders),
            )
            for name, row in pack.location_kinds.items()
        ],
    )


def _wound_effects(pack: Pack) -> Table:
    rows: list[tuple[str, ...]] = []
    for name, kind in pack.location_kinds.items():
        for grade, each in zip(GRADES, kind.effects or (), strict=False):
            effect = pack.wound_effects[each]
            blood = f" ({effect.bleeding} blood)" * bool(effect.bleeding)
            text = f"{plain(effect.name)}: {wound_effect_text(effect)}{blood}"
            rows.append((f"{words(name).capitalize()}, {grade}", text))
    return Table(("Injury", "Wound effect"), rows)


def _severities(pack: Pack) -> Table:
    return Table(
        ("Severity", "Integrity", "Pain", "Trauma"),
        [
            (name.capitalize(), f"{row.integrity:g}", f"{row.pain:g}", f"{row.trauma:g}")
            for name, row in pack.severities.items()
        ],
    )


def _conditions(pack: Pack) -> Table:
    return Table(
        ("Condition", "At", "Effect"),
        [
            (plain(row.name), onset(pack, row), condition_effects(pack, row))
            for row in pack.conditions.values()
            if row.at or row.below
        ],
    )


def _statuses(pack: Pack) -> Table:
    rows: list[tuple[str, ...]] = []
    for row in pack.conditions.values():
        if not (row.at or row.below):
            facts = [f"{condition_effects(pack, row)}.", f"Lasts {duration(row)}." * bool(duration(row))]
            facts += [rule_text(pack, rule) for rule in row.listeners]
            rows.append((plain(row.name), " ".join(filter(None, facts))))
    return Table(("Status", "Effect"), rows)


def _actions(pack: Pack) -> Table:
    rows: list[tuple[str, ...]] = []
    for card in pack.cards.values():
        if "innate" in card.tags:
            guard = sum(effect.amount for effect in card.played_effects if isinstance(effect, AddGuard))
            rows.append((plain(card.name), plain(card.text) + f" ({signed(guard)} guard)" * bool(guard)))
    return Table(("Action", "What it does"), rows)


def _actions_with(pack: Pack, wanted: Callable[[Effect], bool]) -> Table:
    """By what they do, since house rules may have another card under the usual id."""
    cards = [card for card in pack.cards.values() if "innate" in card.tags and any(map(wanted, card.played_effects))]
    return Table(("Action", "What it does"), [(plain(card.name), plain(card.text)) for card in cards])


def _aid(pack: Pack) -> Table:
    return _actions_with(pack, lambda effect: isinstance(effect, Stanch | Rouse | Protect))


def _contests(pack: Pack) -> Table:
    return _actions_with(pack, lambda effect: isinstance(effect, Check) and effect.against is not None)


def _duds(pack: Pack) -> Table:
    rows: list[tuple[str, ...]] = []
    for card in pack.cards.values():
        if "involuntary" in card.tags:
            dealing = [rule for rule in card.listeners if any(isinstance(e, DealCard) for e in walk(rule.effects))]
            rows.append((plain(card.name), " ".join([plain(card.text), *(rule_text(pack, rule) for rule in dealing)])))
    return Table(("Dud", "What it does"), rows)


def _casters(pack: Pack) -> Table:
    return Table(("Caster", "Stat"), [(words(name).capitalize(), stat.upper()) for name, stat in pack.casters.items()])


def _terrain(pack: Pack) -> Table:
    return Table(
        ("Terrain", "To enter", "Shots", "Also"),
        [
            (plain(row.name), entering(row), shots(row), " ".join([plain(row.text), *terrain_effects(row)]).strip())
            for row in pack.terrain.values()
        ],
    )


TABLES: dict[str, Callable[[Pack], Table]] = {
    "actions": _actions,
    "aid": _aid,
    "casters": _casters,
    "conditions": _conditions,
    "contests": _contests,
    "duds": _duds,
    "kinds": _kinds,
    "locations": _locations,
    "parts": _parts,
    "recovery": _recovery,
    "resources": _resources,
    "severities": _severities,
    "statuses": _statuses,
    "terrain": _terrain,
    "wound_effects": _wound_effects,
}
