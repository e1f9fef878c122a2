"""Checks of what the engine assumes about a pack, beyond its shape."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping
from difflib import get_close_matches
from itertools import pairwise
from typing import Literal, assert_never

from rules.content import language
from rules.content.core import core_pack
from rules.content.definitions import Card, Condition, Ruled, Spell
from rules.content.faults import Fault
from rules.content.pack import PLAYABLE, Pack
from rules.content.references import (
    groups_in,
    lack_faults,
    missing,
    nodes,
    part_names,
    reference_faults,
    ruled,
    signals_of,
)
from rules.content.sheet import Sheet
from rules.content.tables import BARE, WALL
from rules.model import commands
from rules.tools.encounters import encounter_faults
from rules.util.names import fold
from rules.util.terms import SEVERITIES

MAX_LISTENERS = 300  # each is tried on every event of its kind
TAG_LIKENESS = 0.8  # by difflib's ratio; above it, an unused tag is taken for a slip
MAX_HELD_MULTIPLIER = 10
MAX_STACKED_MULTIPLIER = 1e60  # with a full hand on top, still far from a float's overflow

STARTS_FULL = {"blood": True, "pain": False, "trauma": False, "morale": True}
# The cards behind commands: the target that each takes, and what playing it must do.
COMMAND_CARDS = {
    commands.ATTACK: ("enemy", "attack"),
    commands.DEFEND: ("none", None),
    commands.MOVE: ("square", "move"),
    commands.SPRINT: ("square", "move"),
    commands.PASS: ("none", "play_forced"),
    commands.STABILISE: ("dying", "stabilise"),
    commands.ACT: ("none", "attempt"),
    commands.SURRENDER: ("none", "leave_fight"),
    commands.FLEE: ("none", "leave_fight"),
    commands.CHANGE_WEAPON: ("none", "change_weapon"),
}
ALWAYS_PLAYABLE = (commands.PASS, commands.SURRENDER)
CHOSEN_BY_NAME = (
    "conditions",
    "resources",
    "weapons",
    "armour",
    "shields",
    "characters",
    "creatures",
    "encounters",
    "tactics",
    "terrain",
)


def pack_faults(pack: Pack, spared: Collection[str] = ()) -> list[Fault]:
    """Run the checks that every pack must pass, stored ones too. A stricter check belongs in `upload_faults`.

    The slow checks skip the entries whose paths are `spared`.
    """
    return [
        *reference_faults(pack, spared),
        *_table_faults(pack),
        *_ladder_faults(pack),
        *_command_card_faults(pack),
        *_rule_faults(pack, spared),
        *_multiplier_faults(pack),
        *_name_faults(pack),
        *_terrain_faults(pack),
        *encounter_faults(pack, spared),
    ]


def still_sound(beneath: Pack, pack: Pack) -> set[str]:
    """Return the paths of unchanged rules, which need no new check unless something that rules can name has gone."""
    before, now = ruled(beneath), ruled(pack)
    same = {path for path, entry in before.items() if now.get(path) is entry}
    sent = signals_of(before[path] for path in before.keys() - same)
    if _nameable(beneath) <= _nameable(pack) and (not sent or sent.keys() <= signals_of(now.values()).keys()):
        return same
    return set()


def _nameable(pack: Pack) -> set[tuple[str, str]]:
    return {
        *((section, key) for section in Pack.SECTIONS for key in getattr(pack, section)),
        *(("place", name) for body in pack.bodies.values() for name in body.locations),
        *(("part", name) for name in part_names(pack)),
        *(("dealt", name) for name, card in pack.cards.items() if "innate" not in card.tags),
    }


def upload_faults(beneath: Pack, pack: Pack, kept: Mapping[str, Collection[str]]) -> list[Fault]:
    """Run the checks for new files only. `kept` has each condition's thresholds that the file did not clear."""
    inherited = {*_name_faults(beneath, fold), *_sense_faults(beneath)}
    faults = [*_name_faults(pack, fold), *_sense_faults(pack), *_reordering_faults(beneath, pack, kept)]
    faults += [*_tag_faults(beneath, pack), *_loose_name_faults(beneath, pack)]
    return [fault for fault in faults if fault not in inherited]


def _tag_faults(beneath: Pack, pack: Pack) -> Iterator[Fault]:
    """Find slips for the core's tags. A new tag that some card has and some rule asks for is meant as it is."""
    known = {tag for card in core_pack().playable.values() for tag in card.tags} | {"spell"}
    before = ruled(beneath)
    changed = {path: entry for path, entry in ruled(pack).items() if before.get(path) != entry}
    worn = {tag: f"{path}.tags" for path, card in changed.items() if isinstance(card, Card) for tag in card.tags}
    asked = {tag: f"tactics.{name}.shuns" for name, tactics in pack.tactics.items() for tag in tactics.shuns}
    for path, entry in changed.items():
        asked |= {tag: f"{at}.tag" for at, node in nodes(path, entry) if (tag := vars(node).get("tag"))}
    settled = known | {tag for card in beneath.playable.values() for tag in card.tags}
    for tag in sorted((worn.keys() ^ asked.keys()) - settled):
        if meant := get_close_matches(tag, known, 1, TAG_LIKENESS):
            yield (asked | worn)[tag], f'the tag "{tag}" does nothing. Write "{meant[0]}", or give it another name'


def _loose_name_faults(beneath: Pack, pack: Pack) -> Iterator[Fault]:
    """Find unknown names in injuries and in what creatures lack. A pack may clear one that the rules beneath name."""
    for key, injury in pack.injuries.items():
        before = beneath.injuries[key].parts if key in beneath.injuries else []
        for name in (name for name in injury.parts if name not in before):
            yield from missing(f"conditions.{key}.injury.parts", name, part_names(pack), "part")
    inherited = dict(_lacks(beneath))
    for path, names in _lacks(pack):
        yield from lack_faults(pack, path, [name for name in names if name not in inherited.get(path, ())])


def _lacks(pack: Pack) -> Iterator[tuple[str, list[str]]]:
    """Yield what each sheet in a pack lacks, if anything, with its path."""
    sheets = {
        f"{name}.{key}": each for name in ("characters", "creatures") for key, each in getattr(pack, name).items()
    }
    for key, preset in pack.encounters.items():
        sheets |= {f"encounters.{key}.{path}.creature": group.creature for path, group in groups_in(preset)}
    yield from (
        (f"{path}.lacks", each.lacks) for path, each in sheets.items() if isinstance(each, Sheet) and each.lacks
    )


def _sense_faults(pack: Pack) -> Iterator[Fault]:
    for name, condition in pack.conditions.items():
        for sense, level in condition.below.items():
            if level == 0:
                yield f"conditions.{name}.below.{sense}", "a sense never falls under 0. Raise it"


def _reordering_faults(beneath: Pack, pack: Pack, kept: Mapping[str, Collection[str]]) -> Iterator[Fault]:
    """Find thresholds out of order. Only the highest applies, so a mild condition above a grave one would hide it."""
    core, earlier = _levels(core_pack()), _levels(beneath)
    for (ladder, resource), now in _levels(pack).items():
        before, first = earlier.get((ladder, resource), {}), core.get((ladder, resource), {})
        rungs = [name for name in reversed(before) if name in now and resource in kept.get(name, ())]
        for milder, worse in pairwise(rungs):
            put_right = milder in first and worse in first and first[milder] > first[worse]
            if now[milder] > now[worse] and not put_right:
                moved = worse if now[milder] == before[milder] else milder
                yield (
                    f"conditions.{moved}.at.{resource}",
                    f"{pack.conditions[milder].name} ({now[milder]:g}) must come before {pack.conditions[worse].name} "
                    f"({now[worse]:g}), which is worse. Change one level, or give one a `ladder` of its own",
                )


def _levels(pack: Pack) -> dict[tuple[str, str], dict[str, float]]:
    return {(ladder, resource): {name: level for level, name in rungs} for ladder, resource, rungs in pack.ladders}


def _demands(effect: language.Effect) -> set[Literal["a choice", "a weapon"]]:
    """Return what a play must supply for this effect. A new verb may also need a check of its own in `_rule_faults`."""
    match verb := effect.do:
        case "attack":
            return {"a weapon"}
        case "change_weapon":
            return {"a choice", "a weapon"}
        case "move" | "attempt" | "hand_over" | "take":
            return {"a choice"}
        case (
            "check" | "damage" | "push" | "add_guard" | "add_condition" | "remove_condition" | "change_resource"
            | "deal_card" | "draw" | "discard" | "exhaust" | "play_forced" | "modify" | "cancel_play" | "emit"
            | "leave_fight" | "end_turn" | "stabilise" | "if" | "repeat" | "lay_terrain" | "stanch" | "rouse"
            | "protect" | "hold_bleeding" | "resist_death" | "reload" | "work_door"
        ):  # fmt: skip
            return set()
    assert_never(verb)


def _table_faults(pack: Pack) -> Iterator[Fault]:
    for name, full in STARTS_FULL.items():
        if name not in pack.resources:
            yield f"resources.{name}", "the rules need this resource, so it cannot be cleared"
        elif pack.resources[name].starts_full != full:
            yield f"resources.{name}.starts_full", f"wounds {'drain' if full else 'fill'} it. Leave this key out"
    for name, resource in pack.resources.items():
        if resource.maximum < 1:
            yield f"resources.{name}.maximum", "make it 1 or more"
    for severity in SEVERITIES:
        if severity not in pack.severities:
            yield f"severities.{severity}", "the rules need all five severities, so it cannot be cleared"
    for rising in (("lowest_target", "highest_target"), ("minor_excess", "moderate_excess", "severe_excess")):
        for lower, higher in pairwise(rising):
            if getattr(pack.numbers, lower) > (limit := getattr(pack.numbers, higher)):
                yield f"numbers.{lower}", f"it cannot be above numbers.{higher}, which is {limit}"
    for name, body in pack.bodies.items():
        kind = pack.location_kinds.get(body.locations[body.core].kind)
        if kind and kind.role != "vital":
            yield f"bodies.{name}.core", f'{body.core} could be severed. Choose a location whose kind is "vital"'


def _ladder_faults(pack: Pack) -> Iterator[Fault]:
    for _, resource, rungs in pack.ladders:
        for level, name in rungs:
            if resource in pack.resources and level > (maximum := pack.resources[resource].maximum):
                yield f"conditions.{name}.at.{resource}", f"{level:g} is never reached: the maximum is {maximum:g}"
        for (level, name), (lower, other) in pairwise(rungs):
            if level == lower:
                yield (
                    f"conditions.{name}.at.{resource}",
                    f"conditions.{other} comes at {level:g} too. Change one level, or give one a `ladder` of its own",
                )
    for name, condition in pack.conditions.items():
        if condition.ladder and not condition.at:
            yield f"conditions.{name}.ladder", "a ladder needs a level. Add one, such as at = { pain = 5 }"


def _command_card_faults(pack: Pack) -> Iterator[Fault]:
    for name, (target, effect) in COMMAND_CARDS.items():
        path, card = f"cards.{name}", pack.cards.get(name)
        if card is None:
            yield path, "a command plays this card, so it cannot be cleared"
            continue
        if "innate" not in card.tags:
            yield f"{path}.tags", 'a command plays this card, so keep the tag "innate"'
        if card.effort:
            yield f"{path}.effort", "those who stand need this card, so it cannot be an effort. Add another card"
        if card.target != target:
            yield f"{path}.target", f'a command plays this card, so keep it "{target}"'
        if effect and all(each.do != effect for each in card.played_effects):
            yield f"{path}.rules", f'a command plays this card, so keep an on_play rule with do = "{effect}"'
        if name in ALWAYS_PLAYABLE and ("unblockable" not in card.tags or "sprint" in card.tags):
            yield f"{path}.tags", 'it must always be playable: keep the tag "unblockable", and do not add "sprint"'
        if name in ALWAYS_PLAYABLE and (
            card.needs or any("a weapon" in _demands(each) for each in card.played_effects)
        ):
            yield path, "it must always be playable, so it cannot have `needs`, attack or change weapon"


def _idle_triggers(path: str, definition: Ruled) -> tuple[set[str], str]:
    if isinstance(definition, Condition):
        return {"on_play", "on_draw", "on_discard", "while_in_hand"}, "a condition is never drawn, held or played"
    need_a_hand = {*map(str, definition.triggers)} - {"on_play", "on_resolve"}
    if isinstance(definition, Spell) or (isinstance(definition, Card) and "innate" in definition.tags):
        return need_a_hand, "spells and innate cards are never in a hand"
    if path.startswith("items."):
        return need_a_hand, "an item is never in a hand"
    return set(), ""


def _rule_faults(pack: Pack, spared: Collection[str]) -> Iterator[Fault]:
    """Find rules that could never do what they say."""
    listeners = 0
    for path, definition in ruled(pack).items():
        idle, why = _idle_triggers(path, definition)
        for index, rule in enumerate(definition.rules):
            if rule.trigger in idle:
                yield f"{path}.rules[{index}].trigger", f"{rule.trigger} would never fire: {why}"
            if rule.about == "source" and not isinstance(definition, Condition):
                yield f"{path}.rules[{index}].about", "only a condition has a source. Choose another"
        for inner, node in () if path in spared else nodes(path, definition):
            if isinstance(node, language.Rule) and node.trigger != "on_play":
                for effect in language.walk(node.effects):
                    if "a choice" in _demands(effect):
                        yield inner, f"{effect.do} needs a player's choice, so it belongs in an on_play rule"
            elif isinstance(node, language.DealCard):
                card = pack.cards.get(node.card)
                if card and "innate" in card.tags:
                    yield f"{inner}.card", f"{node.card} is always available, and cannot be dealt"
        if listeners <= MAX_LISTENERS < (listeners := listeners + len(definition.listeners)):
            yield f"{path}.listeners", f"all packs together can have {MAX_LISTENERS} listeners. Use fewer"


def _multiplier_faults(pack: Pack) -> Iterator[Fault]:
    for name, card in pack.cards.items():
        effects = [effect for rule in card.triggers.get("while_in_hand", ()) for effect in rule.effects]
        if math.prod(max(1, each.damage) for each in effects if each.do == "modify") > MAX_HELD_MULTIPLIER:
            yield f"cards.{name}.rules", f"a held card can multiply damage by {MAX_HELD_MULTIPLIER} at most, in all"
    for field in ("damage", "defence", "footwork"):
        stacked = 1.0
        for name, condition in pack.conditions.items():
            stacked *= max(1, getattr(condition, field))
            if stacked > MAX_STACKED_MULTIPLIER:
                yield f"conditions.{name}.{field}", "with all the other conditions, this grows too large. Lower some"
                break


def _name_faults(pack: Pack, alike: Callable[[str], str] = str.casefold) -> Iterator[Fault]:
    """Find entries that share a name. People choose by name, and could not tell them apart."""
    for sections in (PLAYABLE, *((section,) for section in CHOSEN_BY_NAME)):
        first: dict[str, str] = {}
        for section in sections:
            for key, entry in getattr(pack, section).items():
                path = f"{section}.{key}"
                if (other := first.setdefault(alike(entry.name), path)) != path:
                    yield f"{path}.name", f"{other} has this name. Choose another, or use that id to change it"


def _terrain_faults(pack: Pack) -> Iterator[Fault]:
    if WALL not in pack.terrain:
        yield f"terrain.{WALL}", "every map's `walls` are of this kind, so it cannot be cleared"
    elif not pack.terrain[WALL].impassable:
        yield f"terrain.{WALL}.impassable", "nobody can enter a wall. For ground that they can, add another kind"
    for name, kind in pack.terrain.items():
        for index, onto in enumerate(kind.spreads_to):
            path = f"terrain.{name}.spreads_to[{index}]"
            yield from missing(path, onto, [BARE, *pack.terrain], "terrain")
            if onto in pack.terrain and pack.terrain[onto].is_closed:
                yield path, "terrain spreads only to ground that can be walked on. Leave this kind out"
        if kind.leaves:
            yield from missing(f"terrain.{name}.leaves", kind.leaves, pack.terrain, "terrain")
        if kind.impassable and kind.fall:
            yield f"terrain.{name}.fall", "nobody can fall into what is impassable. Leave one of the two out"
