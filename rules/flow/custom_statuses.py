"""Statuses that a GM makes up on the spot. They belong to one encounter."""

from itertools import count

from rules.combat.fight import Fight
from rules.content.definitions import Improvised
from rules.util.names import squeezed
from rules.util.refusal import Refusal
from rules.util.terms import words

MAX_IMPROVISED = 20


def status_id(fight: Fight, status: str | Improvised) -> str:
    """Return a status's id, registering it if it is improvised. Reusing a name changes it for all who have it."""
    encounter = fight.encounter
    if isinstance(status, str):
        if status not in fight.pack.conditions:
            raise Refusal(
                "invalid",
                f"This server's rules no longer have the status {words(status)}. Add its pack again with /pack add.",
            )
        return status
    alike = [key for key, each in fight.pack.conditions.items() if squeezed(each.name) == squeezed(status.name)]
    if alike and alike[0] not in encounter.improvised:
        raise Refusal(
            "invalid", f"{status.name} is in the rules already. Leave out the modifiers, or choose another name."
        )
    if not alike and len(encounter.improvised) >= MAX_IMPROVISED:
        raise Refusal(
            "limit", f"An encounter has up to {MAX_IMPROVISED} improvised statuses. Use one of those names again."
        )
    free = (f"improvised_{n}" for n in count(1) if f"improvised_{n}" not in fight.pack.conditions)
    key = alike[0] if alike else next(free)
    encounter.improvised = encounter.improvised | {key: status}
    fight.learn_statuses()
    return key
