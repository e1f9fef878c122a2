"""A pack's entries in words. Each `*_lines` function returns Markdown, without the entry's name."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from math import ceil
from typing import Any

from bot.features.characters.views import sheet_lines
from bot.features.help.mechanics import predicate_text, rule_text
from bot.framework.messages.text import plain
from bot.render.describe import (
    applicable,
    condition_effects,
    counted,
    in_turns,
    signed,
    weapon_text,
    with_count,
    wound_effect_text,
)
from bot.render.descriptions.prognosis import joined
from rules.content.definitions import Card, Condition, Ruled, Spell
from rules.content.pack import Armour, Pack, Shield, Tactics
from rules.content.preset import Group, Preset
from rules.content.sheet import Sheet, Weapon
from rules.content.tables import BARE, PLAIN_STYLE, Style, Terrain, WoundEffect
from rules.util.terms import words

GRADES = ("minor", "moderate", "severe")
TARGETS = {
    "enemy": "someone else",
    "ally": "you or an ally",
    "anyone": "anyone",
    "dying": "someone dying",
    "square": "a square",
}


def _rules(pack: Pack, ruled: Ruled) -> list[str]:
    return [rule_text(pack, rule) for rule in (*ruled.listeners, *ruled.rules)]


def onset(pack: Pack, condition: Condition) -> str:
    """Describe the thresholds that bring a condition on. Empty if it has none."""
    levels = []
    for name, level in condition.at.items():
        resource = pack.resources[name]
        share = round(100 * level / resource.maximum, 1)
        lost = " lost" if resource.starts_full else ""
        levels.append(f"{level:g} {plain(resource.name.lower())}{lost} ({share:g}%)")
    return " or ".join([*levels, *(f"{sense} under {level:g}" for sense, level in condition.below.items())])


def duration(pack: Pack, condition: Condition) -> str:
    return applicable((condition.ticks, in_turns(pack, condition.ticks or 0)), (condition.once, "once a fight"))


def burning(pack: Pack, condition: Condition) -> str:
    """Describe what effort costs a timed condition. Empty if nothing."""
    if not (burn := condition.burn):
        return ""
    text = f"A turn with a play tagged {_either(burn.tags)} uses it up faster"
    if not condition.ticks:
        return f"{text}."
    busy, idle = (ceil(condition.ticks / (pack.numbers.ticks_per_turn + more)) for more in (burn.ticks, 0))
    return f"{text}, so it lasts {counted(busy, 'such turn')}, or {idle} of holding back."


def _either(names: list[str]) -> str:
    return joined([words(name) for name in names], "or")


def injury_cause(pack: Pack, condition: Condition) -> str:
    """Describe the injury that puts a condition on, and the actions that end it. Empty if none does."""
    if not (injury := condition.injury):
        return ""
    arm = " of the weapon arm" if injury.weapon_hand else ""
    difficulty = f" at {signed(injury.difficulty)}" if injury.difficulty else ""
    key = next(name for name, each in pack.conditions.items() if each is condition)
    remedies = " or ".join(plain(pack.cards[name].name) for name in pack.recoveries.get(key, ()))
    return (
        f"Comes of an injury, {injury.grade} or worse, to the {_either(injury.parts)}{arm}, on a failed "
        f"{injury.stat.upper()} check{difficulty}." + (f" {remedies} ends it, for one action." if remedies else "")
    )


def style_effects(style: Style) -> str:
    minor, moderate, severe = style.limb_bleeding
    return applicable(
        (any(style.limb_bleeding), f"a limb's wound effect also bleeds {minor}, {moderate} or {severe} by its grade"),
        (style.trauma != 1, f"trauma ×{style.trauma:g}"),
    )


def condition_lines(pack: Pack, condition: Condition) -> list[str]:
    comes, lasts = onset(pack, condition), duration(pack, condition)
    return [
        f"Effect: {condition_effects(pack, condition)}.",
        comes and f"Comes at {comes}.",
        injury_cause(pack, condition),
        lasts and f"Lasts {lasts}.",
        burning(pack, condition),
        *_rules(pack, condition),
    ]


def wound_effect_lines(pack: Pack, effect: WoundEffect) -> list[str]:
    causes = [
        f"{grade} on the {words(name)}"
        for name, kind in pack.location_kinds.items()
        for grade, each in zip(GRADES, kind.effects or (), strict=False)
        if pack.wound_effects[each] == effect
    ]
    return [
        f"Effect: {wound_effect_text(effect)}.",
        f"Costs {effect.bleeding} blood a turn." if effect.bleeding else "",
        f"Comes from an excess that is {' or '.join(causes)}." if causes else "",
    ]


def card_lines(pack: Pack, card: Card) -> list[str]:
    reach = f"within {counted(card.range, 'square')}" if card.range else "in your weapon's reach"
    cost = "Leaves your turn open" if "quick" in card.tags else "Ends your turn"
    use = applicable(
        (True, "An effort, made once a round while you are down" if card.effort else cost),
        (
            card.target != "none",
            f"targets {TARGETS.get(card.target)}" + ("" if card.target == "square" else f" {reach}"),
        ),
        (card.advance, f"closes in first by up to your speed ×{card.advance:g}"),
    )
    return [
        plain(card.text),
        f"{use}." + (f" Tags: {', '.join(map(words, card.tags))}." if card.tags else ""),
        f"Difficulty {signed(card.difficulty)}, strain {card.strain:g}." if isinstance(card, Spell) else "",
        f"Only if {predicate_text(pack, card.needs)}." if card.needs else "",
        "It takes hands." if card.needs_hands else "",
        f"Only on {plain(card.suits_text)}." if card.suits else "",
        *_rules(pack, card),
    ]


def weapon_lines(pack: Pack, weapon: Weapon) -> list[str]:
    adds = style_effects(pack.styles.get(weapon.blow_style, PLAIN_STYLE))
    return [
        plain(weapon.text),
        f"{weapon_text(weapon)}.",
        f"Mode {weapon.mode}, {counted(weapon.hands, 'hand')}.",
        adds and f"Style {words(weapon.blow_style)}: {adds}.",
    ]


def armour_lines(_pack: Pack, armour: Armour) -> list[str]:
    return [plain(armour.text)] + [
        f"{words(place).capitalize()}: value {piece.value}, {signed(piece.modifier)} to be hit."
        for place, piece in armour.pieces.items()
    ]


def shield_lines(_pack: Pack, shield: Shield) -> list[str]:
    return [plain(shield.text), f"Guard {shield.guard}, while a working arm is free for it."]


def tactics_lines(pack: Pack, tactics: Tactics) -> list[str]:
    habits = applicable(
        (True, f"Opportunism ×{tactics.opportunism:g}, caution ×{tactics.caution:g}, spells ×{tactics.spells:g}"),
        (tactics.always_aims_at, f"always aims at the {words(tactics.always_aims_at or '')}"),
        (tactics.stabilises, "tends dying allies"),
    )
    return [
        plain(tactics.text),
        f"{habits}.",
        f"The default for those who fight with: {tactics.default_for}." if tactics.default_for else "",
        f"Flees if {predicate_text(pack, tactics.flees_when)}." if tactics.flees_when else "",
    ]


def terrain_effects(pack: Pack, kind: Terrain) -> list[str]:
    """List what a terrain does, apart from its cost to enter and whether it blocks shots."""
    underfoot = applicable((kind.hit, f"{signed(kind.hit)} to hit"), (kind.dodge, f"{signed(kind.dodge)} dodge"))
    guard = f"{signed(kind.guard_against_shots)} guard against shots"
    hazard = kind.hazard
    names = {BARE: "bare ground"} | {key: plain(each.name.lower()) for key, each in pack.terrain.items()}
    leaves = f", and leaves {names[kind.leaves]}" if kind.leaves else ""
    lines = [
        kind.fall and f"Whoever is pushed at it checks {kind.fall.upper()} to stay put, or falls out of the fight.",
        underfoot and f"Whoever stands in it has {underfoot}.",
        f"Whoever stands in it has {guard}." if kind.guard_against_shots else "",
        f"Attacks into it or out of it take {signed(kind.obscures)}." if kind.obscures else "",
        hazard
        and f"{counted(hazard.speed, 'damage roll')} (DP {hazard.dp}, damage {hazard.damage}) on entering it, and on "
        "starting a turn in it. Paths go round it.",
        f"Spreads a square each round, to {' or '.join(names[each] for each in kind.spreads_to)}."
        if kind.spreads_to
        else "",
        f"Lasts {counted(kind.lasts, 'round')}{leaves}." if kind.lasts else "",
    ]
    return [line for line in lines if line]


def entering(kind: Terrain) -> str:
    return "never" if kind.impassable else "only when pushed" if kind.fall else f"costs {kind.cost}"


def shots(kind: Terrain) -> str:
    return "blocked" if kind.blocks_shots else "pass"


def terrain_lines(pack: Pack, kind: Terrain) -> list[str]:
    return [plain(kind.text), f"To enter: {entering(kind)}. Shots: {shots(kind)}.", *terrain_effects(pack, kind)]


def encounter_lines(pack: Pack, preset: Preset) -> list[str]:
    """Describe a ready-made encounter. Anyone may read this, so its cues are left out."""

    def named(group: Group) -> str:
        sheet = pack.creatures[group.creature] if isinstance(group.creature, str) else group.creature
        return with_count(plain(group.name or sheet.name), group.count)

    cast = ", ".join(map(named, preset.groups))
    ground = ", ".join(plain(pack.terrain[kind].name) for kind in preset.terrain)
    return [
        plain(preset.text),
        cast and f"On the map: {cast}.",
        ground and f"Terrain: {ground}.",
        *(f"Goal for {plain(goal.side)}: {plain(goal.text or goal.when).rstrip('.')}." for goal in preset.goals),
        "It is not lethal." if preset.lethal is False else "",
    ]


def character_lines(pack: Pack, sheet: Sheet) -> list[str]:
    return sheet_lines(pack, sheet)[1:]


def creature_lines(pack: Pack, sheet: Sheet) -> list[str]:
    if injuries := pack.bodies[sheet.body].breaks_at:
        return [plain(sheet.text), f"An object, destroyed by {injuries} {'injury' if injuries == 1 else 'injuries'}."]
    return [*character_lines(pack, sheet), f"Tactics: {plain(pack.tactics_of(sheet).name)}. Nerve: {sheet.nerve}."]


@dataclass(frozen=True)
class Section:
    """A section of a pack, as help shows it. `kind` is what one of its entries is called."""

    key: str
    kind: str
    describe: Callable[[Pack, Any], Iterable[str]]

    def entries(self, pack: Pack) -> Mapping[str, Any]:
        found: Mapping[str, Any] = getattr(pack, self.key)
        return found

    def lines(self, pack: Pack, entry: object) -> list[str]:
        return [line for line in self.describe(pack, entry) if line]


SECTIONS = (
    Section("characters", "character", character_lines),
    Section("creatures", "creature", creature_lines),
    Section("weapons", "weapon", weapon_lines),
    Section("armour", "armour", armour_lines),
    Section("shields", "shield", shield_lines),
    Section("cards", "card", card_lines),
    Section("spells", "spell", card_lines),
    Section("items", "item", card_lines),
    Section("conditions", "condition", condition_lines),
    Section("wound_effects", "wound effect", wound_effect_lines),
    Section("tactics", "tactics", tactics_lines),
    Section("terrain", "terrain", terrain_lines),
    Section("encounters", "encounter", encounter_lines),
)
