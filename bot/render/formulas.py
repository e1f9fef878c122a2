"""The working behind each roll, wound and contest for Why?, from the terms that its event carries."""

from collections.abc import Iterable
from math import prod

from bot.framework.messages.text import plain
from bot.render.wording import WORDING, spot
from rules.content.pack import Pack
from rules.content.tables import Numbers, Resource
from rules.model import events as ev
from rules.model.events import Formula
from rules.model.scene import Scene
from rules.util.numbers import exact, floor
from rules.util.terms import words

DIGITS = 4
Terms = Iterable[tuple[str, float]]


def say(phrase: str, /, **blanks: object) -> str:
    return WORDING.why[phrase].format(**blanks)


def _number(value: float, digits: int = DIGITS) -> str:
    return f"{round(value, digits) + 0.0:.12g}".replace("-", "−")


def measure(resource: Resource, amount: float) -> str:
    """Write an amount of a resource more finely than a gauge does, so that the terms add up."""
    if resource.unit:
        return f"{_number(amount / resource.per_unit, 2)} {plain(resource.unit)}"
    return f"{_number(100 * amount / resource.maximum, 2)}%"


def _term(name: str, value: float) -> str:
    return f"{plain(name)} {_number(value)}" if name else _number(value)


def _sum_of(products: Iterable[Terms]) -> str:
    text = ""
    for (name, first), *factors in products:
        text += f" {'−' if first < 0 else '+'} {_term(name, abs(first))}" if text else _term(name, first)
        text += _times(factors)
    return text


def _times(factors: Terms) -> str:
    return "".join(f" × {_term(name, factor)}" for name, factor in factors)


def _equals(raw: float, total: float) -> str:
    """Write the end of a sum, such as " = 44". The terms come to `raw`, which the rules made into `total`."""
    shown = floor(100 * raw) / 100  # 44.999 must not read as 45 and then be rounded down to 44
    if exact(raw) == total or shown == total:
        return f" = {_number(total)}"
    ending = "rounded" if floor(raw) == total else "raised" if raw < total else "lowered"
    return f" = {say(ending, raw=_number(shown), total=_number(total))}"


def sum_text(terms: Terms, total: float, factors: Terms = ()) -> str:
    """Write terms that are added and then multiplied, with their total. A lone term is its own total."""
    terms, factors = list(terms), list(factors)
    raw = sum(amount for _, amount in terms) * prod(factor for _, factor in factors)
    text = _sum_of([term] for term in terms)
    if len(terms) == 1 and not factors and raw == total:
        return text
    return (f"({text})" if factors and len(terms) > 1 else text) + _times(factors) + _equals(raw, total)


def formula_text(formula: Formula | None, total: float) -> str:
    """Write an event's formula, and the total that the rules came to. A lone number is its own total."""
    if formula is None:
        return _number(total)
    text = _sum_of(formula.products)
    raw = sum(prod(value for _, value in product) for product in formula.products) / formula.divisor
    if formula.divisor != 1:
        return f"({text}) ÷ {_number(formula.divisor)}{_equals(raw, total)}"
    return text if sum(map(len, formula.products)) == 1 and raw == total else text + _equals(raw, total)


def _rolled(roll: int, target: int) -> str:
    return say("below" if roll < target else "not_below", roll=roll, target=_number(target))


def check(event: ev.CheckRolled) -> list[str]:
    return [
        say("target", sum=sum_text(event.reasons, event.target)),
        say("roll", roll=_rolled(event.roll, event.target), result=say("passed" if event.passed else "failed")),
    ]


def location(scene: Scene, blow: ev.AttackRolled | ev.Struck) -> list[str]:
    place = words(blow.instead_of or blow.location)
    if isinstance(blow, ev.AttackRolled) and blow.part and blow.other is not None:
        place = spot(scene, scene.combatants[blow.other], blow.location, blow.part)
    line = say("aimed" if blow.location_roll is None else "location", roll=blow.location_roll, place=place)
    return [line + say("gone", place=words(blow.location)) if blow.instead_of else line]


def to_hit(blow: ev.AttackRolled, defender: str) -> list[str]:
    defence = [(say("guard_term"), -blow.guard), (say("armour_term"), blow.armour)]
    lines = [
        *_guard(blow, defender),
        say("to_hit", sum=sum_text([*blow.reasons, *(term for term in defence if term[1])], blow.needed)),
        say("roll", roll=_rolled(blow.roll, blow.needed), result=say(blow.outcome)),
    ]
    if blow.near_misses:
        unarmoured, unguarded = blow.near_misses
        bands = ("glances", max(1, blow.needed), unarmoured), ("parries", max(1, unarmoured), unguarded)
        lines += [say(band, low=low, high=target - 1) for band, low, target in bands if low < target]
    return lines


def _guard(blow: ev.AttackRolled, defender: str) -> list[str]:
    if blow.guard_ignored_by:
        return [say("no_guard", card=plain(blow.guard_ignored_by))]
    terms = blow.guard_reasons if blow.guard_factors is None else blow.guard_reasons[:-1]
    return [say("guard", who=defender, sum=sum_text(terms, blow.guard, blow.guard_factors or ()))] if terms else []


def damage(scene: Scene, event: ev.DamageRolled) -> list[str]:
    numbers, finding = scene.numbers, event.finding
    lines = _force(event, event.force) if event.force else []
    result = say("shallow" if event.excess is None else "injures")
    lines.append(say("damage_roll", roll=_rolled(event.roll, event.dp), result=result))
    if finding is None or event.other is None:
        lines.append(say("part_roll", roll=event.part_roll))
    else:
        place = spot(scene, scene.combatants[event.other], finding.location, finding.part)
        lines.append(say("part_aimed" if event.part_roll is None else "part", roll=event.part_roll, place=place))
    if event.degrees:
        lines.append(say("degrees", sum=formula_text(finding and finding.degrees_formula, event.degrees)))
    if event.excess is not None:
        lines += _excess(numbers, event, event.excess)
    if finding:
        place = words(finding.location)
        if event.excess is None:
            lines.append(
                say("flesh_wounds", place=place, count=finding.flesh_wounds, limit=numbers.flesh_wounds_to_injury)
            )
        if cause := finding.critical:
            lines.append(
                say(f"critical_{cause}", place=place, count=finding.injuries, degrees=numbers.critical_degrees)
            )
            if finding.subdued:
                lines.append(say("subdued"))
    return lines


def _force(event: ev.DamageRolled, force: ev.Force) -> list[str]:
    lines, factors = [], force.dp[1:]
    if force.grip != 1:
        lines.append(say("grip", sum=formula_text(force.grip_formula, force.grip)))
        factors.append((say("grip_term"), force.grip))
    lines.append(say("dp", sum=sum_text(force.dp[:1], event.dp, factors)))
    if len(force.damage) > 1:
        lines.append(say("damage", sum=sum_text(force.damage, event.damage)))
    if len(force.rolls) > 1:
        lines.append(say("rolls", sum=sum_text(force.rolls, force.speed)))
    elif force.speed > 1:
        lines.append(say("own_rolls", count=force.speed))
    return lines


def _excess(numbers: Numbers, event: ev.DamageRolled, excess: int) -> list[str]:
    finding = event.finding
    if finding is None or finding.depth_formula is None:
        terms = ("damage_term", event.damage), ("degrees_term", event.degrees), ("armour_term", event.armour)
        listed = ", ".join(f"{say(name)} {amount}" for name, amount in terms if amount or name == "damage_term")
        lines = [say("bare_excess", excess=_number(excess), terms=listed)]
    elif finding.excess_formula is None:
        lines = [say("excess", sum=formula_text(finding.depth_formula, excess))]
    else:
        lines = [
            say("depth", sum=formula_text(finding.depth_formula, finding.depth)),
            say("excess", sum=formula_text(finding.excess_formula, excess)),
        ]
    if finding is None:
        return lines
    if finding.grade is None:
        return [*lines, say("no_grade")]
    low, *higher = (numbers.minor_excess, numbers.moderate_excess, numbers.severe_excess)[finding.grade :]
    return [*lines, say(f"grade_{finding.grade}", low=low, high=higher and higher[0] - 1)]


def toll(pack: Pack, wound: ev.WoundTaken) -> list[str]:
    terms, lines = wound.toll, []
    for name, total in ("pain", wound.pain), ("trauma", wound.trauma):
        resource = pack.resources[name]
        text = measure(resource, total)
        if terms:
            base, of_part, weight, shock = terms.pain, terms.sensitivity, 1.0, 0.0
            if name == "trauma":
                base, weight, shock = terms.trauma, terms.weight, terms.shock
                of_part = of_part if terms.trauma_sensitivity is None else terms.trauma_sensitivity
            factors = (words(wound.part), of_part), (say("weight_term"), weight)
            more = _times(factor for factor in factors if factor[1] != 1)
            if shock:
                more += f" + {say('artery_term')} {measure(resource, shock)}"
            start = f"{WORDING.severities[wound.severity]} {measure(resource, base)}"
            if terms.might > 1:
                start, more = f"({start}{more})" if shock else start + more, f" ÷ {say('elite_term')} {terms.might}"
            text = f"{start}{more} = {text}" if more else start
        if total:
            lines.append(f"{plain(resource.name)}: {text}")
    return lines


def bleeding(pack: Pack, event: ev.Bled) -> list[str]:
    blood, sources = pack.resources["blood"], event.sources or []
    text = " + ".join(f"{plain(name)} {measure(blood, amount)}" for name, amount in sources)
    if len(sources) > 1:
        text += f" = {measure(blood, event.amount)}"
    return [say("bleeding", sum=text)] if sources else []


def manoeuvre(event: ev.Manoeuvred, mover: str, holder: str) -> list[str]:
    digits = DIGITS
    while event.score != event.holder_score and _number(event.score, digits) == _number(event.holder_score, digits):
        digits += 1
    lines = []
    for name, score, footing in (mover, event.score, event.footing), (holder, event.holder_score, event.holder_footing):
        text = _number(score, digits)
        if footing:
            if footing.crowd:
                lines.append(say("position", who=name, sum=formula_text(footing.position_formula, footing.position)))
            text = f"{_footing(footing)} = {text}"
        lines.append(say("score", who=name, sum=text))
    return lines


def _footing(footing: ev.ManoeuvreTerms) -> str:
    shares = (f"{name} {_number(value)} × {_number(weight)}" for name, value, weight in footing.shares if weight)
    text = " + ".join(shares)
    if footing.hold:
        text += f" − {say('hold_term')} {_number(footing.hold)}"
    return f"({text}){_times(footing.factors)}" if footing.factors else text
