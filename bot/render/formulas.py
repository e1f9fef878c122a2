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


def figure(value: float, digits: int = DIGITS) -> str:
    return f"{round(value, digits) + 0.0:.12g}".replace("-", "−")


def measure(resource: Resource, amount: float) -> str:
    """Finer than a gauge, so that the terms add up."""
    if resource.unit:
        return f"{figure(amount / resource.per_unit, 2)} {plain(resource.unit)}"
    return f"{figure(100 * amount / resource.maximum, 2)}%"


def _term(name: str, value: float) -> str:
    return f"{plain(name)} {figure(value)}" if name else figure(value)


def _sum_of(products: Iterable[Terms]) -> str:
    text = ""
    for (name, first), *factors in products:
        text += f" {'−' if first < 0 else '+'} {_term(name, abs(first))}" if text else _term(name, first)
        text += times(factors)
    return text


def added(terms: Terms) -> str:
    return _sum_of([term] for term in terms)


def times(factors: Terms) -> str:
    return "".join(f" × {_term(name, factor)}" for name, factor in factors)


def equals(raw: float, total: float) -> str:
    """How a sum ends: `raw` is what its terms come to, and `total` what the rules made of that."""
    shown = floor(100 * raw) / 100  # 44.999 must not read as 45 and then be rounded down to 44
    if exact(raw) == total or shown == total:
        return f" = {figure(total)}"
    ending = "rounded" if floor(raw) == total else "raised" if raw < total else "lowered"
    return f" = {say(ending, raw=figure(shown), total=figure(total))}"


def worked(terms: Terms, total: float, factors: Terms = ()) -> str:
    """The terms added up and then multiplied. A lone term is its own total."""
    terms, factors = list(terms), list(factors)
    raw = sum(amount for _, amount in terms) * prod(factor for _, factor in factors)
    if len(terms) == 1 and not factors and raw == total:
        return added(terms)
    return (f"({added(terms)})" if factors and len(terms) > 1 else added(terms)) + times(factors) + equals(raw, total)


def written_out(formula: Formula, total: float) -> str:
    """Write an event's formula, and the total that the rules came to. A lone number is its own total."""
    text = _sum_of(formula.products)
    raw = sum(prod(value for _, value in product) for product in formula.products) / formula.divisor
    if formula.divisor != 1:
        return f"({text}) ÷ {figure(formula.divisor)}{equals(raw, total)}"
    return text if sum(map(len, formula.products)) == 1 and raw == total else text + equals(raw, total)


def rolled(roll: int, target: int) -> str:
    return say("below" if roll < target else "not_below", roll=roll, target=figure(target))


def _shown(formula: ev.Formula | None, total: float) -> str:
    return written_out(formula, total) if formula else figure(total)


def check(event: ev.CheckRolled) -> list[str]:
    return [
        say("target", sum=worked(event.reasons, event.target)),
        say("roll", roll=rolled(event.roll, event.target), result=say("passed" if event.passed else "failed")),
    ]


def location(blow: ev.AttackRolled | ev.Struck) -> list[str]:
    place = words(blow.instead_of or blow.location)
    line = say("aimed" if blow.location_roll is None else "location", roll=blow.location_roll, place=place)
    return [line + say("gone", place=words(blow.location)) * bool(blow.instead_of)]


def to_hit(blow: ev.AttackRolled, defender: str) -> list[str]:
    defence = [(say("guard_term"), -blow.guard), (say("armour_term"), blow.armour)]
    lines = [
        *_guard(blow, defender),
        say("to_hit", sum=worked([*blow.reasons, *(term for term in defence if term[1])], blow.needed)),
        say("roll", roll=rolled(blow.roll, blow.needed), result=say(blow.outcome)),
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
    return [say("guard", who=defender, sum=worked(terms, blow.guard, blow.guard_factors or ()))] if terms else []


def damage(scene: Scene, event: ev.DamageRolled) -> list[str]:
    numbers, finding = scene.numbers, event.finding
    lines = _force(event, event.force) if event.force else []
    result = say("shallow" if event.excess is None else "injures")
    lines.append(say("damage_roll", roll=rolled(event.roll, event.dp), result=result))
    if finding is None or event.other is None:
        lines.append(say("part_roll", roll=event.part_roll))
    else:
        place = spot(scene, scene.combatants[event.other], finding.location, finding.part)
        lines.append(say("part", roll=event.part_roll, place=place))
    if event.degrees:
        lines.append(say("degrees", sum=_shown(finding and finding.degrees_formula, event.degrees)))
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
            lines += [say("subdued")] * finding.subdued
    return lines


def _force(event: ev.DamageRolled, force: ev.Force) -> list[str]:
    lines, factors = [], force.dp[1:]
    if force.grip != 1:
        lines.append(say("grip", sum=_shown(force.grip_formula, force.grip)))
        factors.append((say("grip_term"), force.grip))
    lines.append(say("dp", sum=worked(force.dp[:1], event.dp, factors)))
    if len(force.damage) > 1:
        lines.append(say("damage", sum=worked(force.damage, event.damage)))
    if len(force.rolls) > 1:
        lines.append(say("rolls", sum=worked(force.rolls, force.speed)))
    elif force.speed > 1:
        lines.append(say("own_rolls", count=force.speed))
    return lines


def _excess(numbers: Numbers, event: ev.DamageRolled, excess: int) -> list[str]:
    finding = event.finding
    if finding is None or finding.depth_formula is None:
        terms = ("damage_term", event.damage), ("degrees_term", event.degrees), ("armour_term", event.armour)
        listed = ", ".join(f"{say(name)} {amount}" for name, amount in terms if amount or name == "damage_term")
        lines = [say("bare_excess", excess=figure(excess), terms=listed)]
    elif finding.excess_formula is None:
        lines = [say("excess", sum=written_out(finding.depth_formula, excess))]
    else:
        lines = [
            say("depth", sum=written_out(finding.depth_formula, finding.depth)),
            say("excess", sum=written_out(finding.excess_formula, excess)),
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
            base, shock = (terms.pain, 0) if name == "pain" else (terms.trauma, terms.shock)
            more = times([(words(wound.part), terms.sensitivity)]) * (terms.sensitivity != 1)
            more += f" + {say('artery_term')} {measure(resource, shock)}" * bool(shock)
            start = f"{WORDING.severities[wound.severity]} {measure(resource, base)}"
            if terms.might > 1:
                start, more = f"({start}{more})" if shock else start + more, f" ÷ {say('elite_term')} {terms.might}"
            text = start + f"{more} = {text}" * bool(more)
        lines += [f"{plain(resource.name)}: {text}"] * bool(total)
    return lines


def bleeding(pack: Pack, event: ev.Bled) -> list[str]:
    blood, sources = pack.resources["blood"], event.sources or []
    text = " + ".join(f"{plain(name)} {measure(blood, amount)}" for name, amount in sources)
    return [say("bleeding", sum=text + f" = {measure(blood, event.amount)}" * (len(sources) > 1))] if sources else []


def manoeuvre(_numbers: Numbers, event: ev.Manoeuvred, mover: str, holder: str) -> list[str]:
    digits = DIGITS
    while event.score != event.holder_score and figure(event.score, digits) == figure(event.holder_score, digits):
        digits += 1
    lines = []
    for name, score, footing in (mover, event.score, event.footing), (holder, event.holder_score, event.holder_footing):
        text = figure(score, digits)
        if footing:
            if footing.crowd:
                lines.append(say("position", who=name, sum=_shown(footing.position_formula, footing.position)))
            text = f"{_footing(footing)} = {text}"
        lines.append(say("score", who=name, sum=text))
    return lines


def _footing(footing: ev.Footing) -> str:
    text = " + ".join(f"{name} {figure(value)} × {figure(weight)}" for name, value, weight in footing.shares if weight)
    text += f" − {say('hold_term')} {figure(footing.hold)}" * bool(footing.hold)
    return f"({text}){times(footing.factors)}" if footing.factors else text
