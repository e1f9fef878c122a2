"""What lasts from one fight to the next: who may fight again, which fights leave wounds, and who may rest."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rules.basics.names import fold
from rules.basics.refusal import Refusal
from rules.content.pack import Pack
from rules.content.sheet import Sheet
from rules.model.commands import Begin
from rules.model.state import Carried, Encounter
from rules.play.between_fights import fitted
from rules.table.authority import is_gm
from rules.table.sitting import Caller, Sitting, Step


@dataclass(frozen=True)
class Patient:
    """A character with a record. `channel` is where they last fought."""

    owner: int
    name: str
    channel: int
    key: str | None = field(default=None, compare=False)  # by which the store knows them


def brought_along(pack: Pack, sheet: Sheet, carried: Carried | None) -> Carried | None:
    """What a character starts with. The dead cannot start at all."""
    if carried and carried.dead:
        raise Refusal(
            "not_now",
            f"{sheet.name} died in an earlier fight. Choose another character, or a GM can bring them back with the "
            "restore option of /gm rest.",
        )
    return carried and fitted(pack, sheet, carried)


def leaves_wounds(step: Step) -> bool:
    """Whether this step ends a fight that was fought, at a table that carries wounds."""
    encounter = step.after.encounter
    fought = step.before is not None and (step.before.encounter.phase == "running" or isinstance(step.command, Begin))
    return fought and encounter.phase == "ended" and encounter.settings.carry


def takes_wounds_back(step: Step) -> bool:
    return step.before is not None and step.before.encounter.phase == "ended" != step.after.encounter.phase


def may_mark(encounter: Encounter, record: Carried | None, *, plays_there: bool) -> bool:
    """Anyone can start a fight and enrol anyone, so it counts only under a server's GM or where the player plays."""
    died_elsewhere = record is not None and record.dead
    return not died_elsewhere and (encounter.official or plays_there)


def require_right_to_rest(latest: Sitting | None, caller: Caller) -> None:
    if not (is_gm(latest.encounter, caller) if latest else caller.manager):
        raise Refusal("forbidden", "Only the GM of this channel's latest encounter, or a server's GM, can call a rest.")


def in_their_care(patients: Sequence[Patient], caller: Caller, channel: int) -> list[Patient]:
    """An encounter's own GM can rest only those who last fought in its channel."""
    found = [each for each in patients if caller.manager or each.channel == channel]
    if not found:
        raise Refusal("forbidden", "Their last fight was elsewhere. Rest them there, or ask one of the server's GMs.")
    return found


def still_fighting(patients: Sequence[Patient], latest: Sitting | None) -> list[Patient]:
    """They took their wounds into the encounter, and its ending would overwrite the rest."""
    if latest is None or latest.encounter.phase == "ended":
        return []
    busy = {(who.keeper, fold(who.sheet.name)) for who in latest.encounter.roster if not who.npc}
    return [each for each in patients if (each.owner, fold(each.name)) in busy]
