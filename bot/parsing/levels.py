"""From typed text to a level of blood, pain or another resource."""

from rules.basics.numbers import PERCENT, read_number
from rules.basics.refusal import Refusal
from rules.content.tables import Resource

_POINTS = ("", "point", "points", "pt", "pts")
_SPELT_OUT: dict[str, dict[str, float]] = {"l": {"litre": 1, "litres": 1, "liter": 1, "liters": 1, "ml": 0.001}}


def level_named(typed: str, table: Resource, now: float) -> float:
    """A percentage, an amount in the unit that is shown, or points. With a sign, it is added to `now`."""
    text, unit = typed.strip().casefold(), table.unit.casefold()
    scales = dict.fromkeys(_POINTS, 1.0) | dict.fromkeys(PERCENT, table.maximum / 100)
    scales |= {word: share * table.per_unit for word, share in _SPELT_OUT.get(unit, {}).items()}
    number = read_number(text, no_thousands=not text.endswith("ml") and (table.maximum < 1000 or "%" in text))
    bare = read_number(text.removesuffix(unit), no_thousands=table.maximum < 1000 * table.per_unit)
    # A pack's unit need not be a word, so it is taken off before the number is read.
    if unit and unit != "%" and text.endswith(unit) and bare and not bare.unit:
        number, scale = bare, float(table.per_unit)
    elif number and number.unit in scales:
        scale = scales[number.unit]
        if unit and not number.unit and 0 < abs(number.value) <= table.maximum / table.per_unit:
            form = "+g" if number.signed else "g"
            shown, percent = format(number.value, form), format(number.value / table.maximum * 100, form)
            raise Refusal(
                "invalid", f"Is that {shown} {table.unit}, or points? Type {shown}{table.unit} or {percent}%."
            )
    else:
        amount = f"an amount such as 1.5{table.unit}, " if unit else ""
        raise Refusal(
            "invalid",
            f"Give {table.name.lower()} as a percentage such as 40%, {amount}or points from 0 to {table.maximum:g}. "
            "A + or - in front adds or takes away.",
        )
    points = number.value * scale
    return round(min(max(now + points, 0), table.maximum) if number.signed else points, 6)
