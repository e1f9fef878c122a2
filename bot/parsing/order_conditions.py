"""From a typed condition to a predicate of the card language."""

import re

from bot.parsing.lookup import entry_named
from bot.present.order_words import condition_words
from rules.basics.names import fold, matches
from rules.basics.numbers import PERCENT, read_number
from rules.basics.refusal import Refusal
from rules.basics.terms import MAX_MAP_SIDE, MAX_NAME
from rules.content.language import Combination, EnemyWithin, HasCondition, Predicate, ResourcePast
from rules.content.pack import Pack
from rules.step.order_choices import common_conditions

_SHARE = re.compile(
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
    share = _SHARE.fullmatch(text)
    if share and matches(share["name"], ((each.name, key) for key, each in pack.resources.items())):
        return _share(pack, share)
    if text.endswith((" down", " dead")):
        raise Refusal("invalid", "A line whose target is down is passed over anyway. Put the fallback in otherwise.")
    raise Refusal("unknown", f'I cannot read the condition "{typed.strip()[:MAX_NAME]}". {EXAMPLES}')


def _share(pack: Pack, typed: re.Match[str]) -> Predicate:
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
