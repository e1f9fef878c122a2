"""From typed options to orders and their conditions. What is legal is settled only when the turn comes."""

import re
from collections.abc import Iterator

from bot.features.orders.views import AWAY, condition_words
from bot.framework.parsing import (
    TOWARD,
    destination_named,
    door_named,
    entry_named,
    reads_as_square,
    require_in_these_rules,
    spot_named,
    target_named,
    weapon_named,
)
from bot.render.descriptions.aims import aim_suggestions
from rules.combat.aim_names import aim_words, order_aim_named
from rules.combat.aims import aims_on
from rules.combat.choosing.legality import check_weapon_subdues, has_effect, require_action
from rules.combat.equipment.gear import weapon_choices
from rules.combat.map.obstacles import check_square
from rules.content.language import Combination, EnemyWithin, HasCondition, Predicate, ResourcePast
from rules.content.pack import Pack
from rules.flow.order_choices import aimed_at, cards_for, common_conditions, targets_for
from rules.model.commands import DEFEND, DEFEND_ALLY
from rules.model.order import PICKS, Order
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.names import fold, listing, matches
from rules.util.numbers import PERCENT, read_number
from rules.util.refusal import Refusal
from rules.util.terms import MAX_MAP_SIDE, MAX_NAME

_RESOURCE = re.compile(
    r"(?:my )?(?P<name>.+?)(?P<loss> loss| lost)?(?: is)? ?"
    r"(?:(?P<under><=?|≤|under|below|less than)|>=?|≥|past|over|above|more than|at least)? ?"
    r"(?P<number>[0-9][0-9.,]*\D*)"
)
_WITHIN = re.compile(r"(?:an )?enemy (?:is )?within ([0-9]{1,9})(?: squares?)?")
EXAMPLES = 'Choose one from the list, or type one such as "pain 60", "bleeding" or "enemy within 3".'


def _not(when: Predicate) -> Predicate:
    return Combination(test="not", of=[when])


def worded_conditions(pack: Pack) -> dict[str, Predicate]:
    borne = [HasCondition(test="has_condition", condition=condition) for condition in pack.conditions]
    return {condition_words(pack, when): when for when in (*common_conditions(pack), *borne)}


def every_condition(pack: Pack) -> Iterator[Predicate]:
    """Yield all that `condition_named` can return."""
    near = (EnemyWithin(test="enemy_within", squares=squares + 1) for squares in range(MAX_MAP_SIDE))
    past = (
        ResourcePast(test="resource_past", resource=resource, percent=percent)
        for resource in pack.resources
        for percent in range(101)
    )
    for when in (*worded_conditions(pack).values(), *near, *past):
        yield from (when, _not(when))


def condition_named(pack: Pack, typed: str) -> Predicate:
    text = re.sub(r"^i'?m ", "i am ", fold(typed).removeprefix("if ").removeprefix("when ").rstrip("."))
    if len(text) > 2 * MAX_NAME or re.search(r" (and|or) ", text):
        raise Refusal("invalid", f"A line takes one short condition. {EXAMPLES}")
    worded = {fold(label): when for label, when in worded_conditions(pack).items()}
    state = text.removeprefix("i am ")
    if found := worded.get(text) or worded.get(f"i am {state}"):
        return found
    if state.startswith("not ") and (found := worded.get(f"i am {state.removeprefix('not ')}")):
        return _not(found)
    if within := _WITHIN.fullmatch(text):
        if not 1 <= int(within[1]) <= MAX_MAP_SIDE:
            raise Refusal("limit", f"A distance is from 1 to {MAX_MAP_SIDE} squares.")
        return EnemyWithin(test="enemy_within", squares=int(within[1]))
    if re.fullmatch(r"(an )?(enemy (is )?(next to me|adjacent)|adjacent enemy)", text):
        return EnemyWithin(test="enemy_within", squares=1)
    share = _RESOURCE.fullmatch(text)
    if share and matches(share["name"], ((each.name, key) for key, each in pack.resources.items())):
        return _resource_condition(pack, share)
    if text.endswith((" down", " dead")):
        raise Refusal("invalid", "A line whose target is down is passed over anyway. Put the fallback in otherwise.")
    raise Refusal("unknown", f'I cannot read the condition "{typed.strip()[:MAX_NAME]}". {EXAMPLES}')


def _resource_condition(pack: Pack, typed: re.Match[str]) -> Predicate:
    resource, number = entry_named(typed["name"], pack.resources, "resource"), read_number(typed["number"])
    if number is None or number.unit not in ("", *PERCENT) or not number.value.is_integer():
        raise Refusal("invalid", f'Give a whole percentage, such as "{pack.resources[resource].name.lower()} 60%".')
    percent = int(number.value)
    if percent > 100:
        raise Refusal("limit", "A share is from 0 to 100%.")
    # "Blood below 40%" speaks of what is left, and the predicate of what is used up.
    if typed["under"] and pack.resources[resource].starts_full and not typed["loss"]:
        return ResourcePast(test="resource_past", resource=resource, percent=100 - percent)
    past = ResourcePast(test="resource_past", resource=resource, percent=percent)
    return _not(past) if typed["under"] else past


def action_named(scene: Scene, who: Combatant, typed: str) -> str:
    require_in_these_rules(scene.pack, typed)
    return entry_named(typed, {card: scene.pack.playable[card] for card in cards_for(scene, who)}, "action")


def order_of(scene: Scene, who: Combatant, action: str, target: str | None = None, aim: str | None = None) -> Order:
    """Build an order from typed options. With no target, the action may hold one, as in "attack the nearest"."""
    if not target:
        action, target = _split(scene, who, action)
    order = _with_target(scene, who, action_named(scene, who, action), (target or "").strip())
    if not aim:
        return order
    card, targets = scene.pack.playable[order.card], aimed_at(scene, who, order)
    if card.attack is None or not targets:
        raise Refusal("invalid", f"{card.name} cannot be aimed. Leave out the aim.")
    place, kept = order_aim_named(scene, targets, aim, "place to aim at")
    if all(place not in aims_on(scene, target, card.attack) for target in targets):
        names = listing(name for name, _ in aim_suggestions(scene, who, order.card, targets))
        raise Refusal("invalid", f"That cannot be aimed at the {aim_words(scene, place)}. Choose from: {names}.")
    return order.model_copy(update={"aim": kept})


def _split(scene: Scene, who: Combatant, typed: str) -> tuple[str, str]:
    """Split text into the longest action that it starts with, and the rest. Both stay as typed: an exact name wins."""
    text = re.sub(r"(?i)^(play|cast)\s+", "", typed.strip())
    names = {fold(scene.pack.playable[card].name) for card in cards_for(scene, who)}
    for gap in reversed(list(re.finditer(r"[\s_-]+|$", text[: 2 * MAX_NAME]))):
        if fold(text[: gap.start()]) in names:
            rest = text[gap.end() :]
            target = re.sub(r"(?i)^(towards?|to|on|at)\s+", "", rest)
            return text[: gap.start()], rest if reads_as_square(target) and rest.lower().startswith(TOWARD) else target
    return typed, ""


def _with_target(scene: Scene, who: Combatant, name: str, typed: str) -> Order:
    named = matches(typed, ((each.name, each.id) for each in scene.encounter.roster)) if typed else []
    if name == DEFEND and named:
        if [each for _, each in named] == [who.id]:
            return Order(card=DEFEND)
        require_action(scene.pack, DEFEND_ALLY)
        name = DEFEND_ALLY
    card, text = scene.pack.playable[name], fold(typed)
    if card.target == "none" and has_effect(card, "change_weapon"):
        spares = weapon_choices(scene, who)
        if not typed:
            held = listing(spare.name for spare in spares.values())
            raise Refusal("invalid", f"{card.name} needs a weapon as its target: {held}.")
        return Order(card=name, weapon=weapon_named(scene, who, typed))
    if card.door and typed:
        return Order(card=name, door=door_named(scene, typed))
    if spot := spot_named(scene, name, typed):
        if not scene.grid.contains(spot):
            check_square(scene, spot)
        return Order(card=name, to=spot)
    if card.target == "none":
        if typed:
            raise Refusal("invalid", f'{card.name} takes no target. Leave out "{typed[:MAX_NAME]}".')
        return Order(card=name)
    if not typed:
        if card.target == "ally":
            return Order(card=name, target="nearest" if card.effort else who.id)
        raise Refusal("invalid", f'{card.name} needs a target: a name, "the nearest" or "the weakest".')
    if not any(fold(other.name) == text for other in scene.encounter.roster):
        for pick in PICKS:
            if text.removeprefix("the ").removesuffix(" enemy") == pick:
                return Order(card=name, target=pick)
        if card.move and text in (AWAY, "away"):
            return Order(card=name, retreat=True)
    other = destination_named(scene, who, typed) if card.move else target_named(scene, who, name, typed)
    if not isinstance(other, Combatant):
        if not scene.grid.contains(other) or other in scene.grid.walls:  # whoever stands there may yet move
            check_square(scene, other)
        return Order(card=name, to=other)
    if other not in targets_for(scene, who, name):
        raise Refusal("invalid", f"{card.name} cannot be used on {other.name} ({other.status}). Choose another target.")
    return Order(card=name, target=other.id)


def to_subdue(scene: Scene, who: Combatant, lines: list[Order]) -> list[Order]:
    """Make every attack among the lines subdue, so that a fallback cannot kill where the first line would not."""
    if scene.pack.playable[lines[0].card].attack is None:
        raise Refusal("invalid", "Only an attack can subdue. Leave subdue out.")
    check_weapon_subdues(scene, who)
    return [line.model_copy(update={"subdue": bool(scene.pack.playable[line.card].attack)}) for line in lines]
