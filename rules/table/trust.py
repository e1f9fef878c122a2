"""Who has charge of a character. Anyone can start an encounter, so being its GM gives no such right."""

from collections.abc import Container
from typing import Annotated

from pydantic import Field

from rules.basics.refusal import Refusal
from rules.basics.terms import Data
from rules.model import commands
from rules.model.commands import Add, Command
from rules.model.state import Combatant, Encounter
from rules.table.sitting import Caller, Sitting

HOW_TO_BE_ACCEPTED = "A player accepts you by joining a fight of yours, or with /character gms."
MAX_PLACES = 50
DAY = 24 * 3600
DAYS_TO_LAPSE, DAYS_TO_LAPSE_WITH_PLAYERS = 3, 14


class Policy(Data):
    """What a server's GMs have decided for everyone else. `places` are channels or categories; none is anywhere."""

    starters: int | None = None  # the role that may start encounters
    places: Annotated[tuple[int, ...], Field(max_length=MAX_PLACES)] = ()
    approval: bool = False  # of new and changed sheets


def has_charge(caller: Caller, player: int) -> bool:
    """Of this player's characters: to enrol them, read their sheets, rest them, or leave a lasting mark on them."""
    return caller.manager or (player != caller.user and player in caller.accepted_by)


def require_charge(caller: Caller, player: int, of_what: str = "their characters") -> None:
    if has_charge(caller, player):
        return
    if player == caller.user:
        raise Refusal("forbidden", "Nobody but a server's GM has charge of their own character. Ask another GM.")
    raise Refusal("forbidden", f"You do not have charge of {of_what}. {HOW_TO_BE_ACCEPTED}")


def may_enrol(sitting: Sitting, caller: Caller, player: int) -> bool:
    """Whoever has left a fight comes back only by their own choice."""
    return player == caller.user or (has_charge(caller, player) and player not in sitting.unwilling)


def unwilling_after(before: Sitting, after: Encounter, caller: Caller, command: Command) -> dict[int, bool]:
    """A member who is given a part unasked is pinged once, and then not until they do something here themselves."""
    found = {user: spent for user, spent in before.unwilling.items() if user != caller.user}
    match command:
        case commands.HandOver(owner=int(user)) | commands.Appoint(user=user, gm=True):
            if user != caller.user and not (has_charge(caller, user) or _takes_part(before.encounter, user)):
                found.setdefault(user, False)
        case commands.Remove() if (keeper := after.combatants[command.who].keeper) == caller.user:
            if keeper is not None and not _takes_part(after, keeper):
                found[keeper] = True
    called = set(after.gms[:1] if after.paused or after.attempt else after.awaited) if found else set()
    return {user: spent or user in called for user, spent in found.items()}


def _takes_part(encounter: Encounter, user: int) -> bool:
    return user in encounter.gms or any(user in (who.keeper, who.owner) for who in encounter.roster)


def is_sparring(encounter: Encounter, player: int, accepting_the_gm: Container[int]) -> bool:
    """A fight marks a character only if its first GM has charge of them."""
    return not encounter.official and (player == encounter.gms[0] or player not in accepting_the_gm)


def is_at_stake(encounter: Encounter, who: Combatant) -> bool:
    return encounter.settings.carry and who.keeper is not None and not who.sparring


def additions_in(command: Command) -> list[Add]:
    """Of players' characters."""
    added = command.additions if isinstance(command, commands.Enrol) else [command]
    return [each for each in added if isinstance(each, Add) and not each.npc and each.owner is not None]


def turns_on_trust(command: Command) -> bool:
    return isinstance(command, Add | commands.Enrol | commands.Edit | commands.Adjudicate | commands.Appoint)


def check_trust(sitting: Sitting, caller: Caller, command: Command) -> None:
    """For a caller who may otherwise give the command."""
    encounter = sitting.encounter
    if not all(may_enrol(sitting, caller, each.owner or 0) for each in additions_in(command)):
        raise Refusal("forbidden", "That member has to choose this fight. Invite them with /encounter enrol.")
    if isinstance(command, commands.Edit) or (isinstance(command, commands.Adjudicate) and command.upshot == "wounded"):
        who = encounter.combatants[command.who]
        if who.keeper is not None and who.sparring is False:
            require_charge(caller, who.keeper, f"{who.name}, whose wounds here will last")


def require_right_to_start(policy: Policy, caller: Caller, roles: Container[int], within: set[int]) -> None:
    """`within` is the channel, with those that hold it."""
    if caller.manager:
        return
    if policy.starters is not None and policy.starters not in roles:
        raise Refusal("forbidden", "This server limits who starts encounters. /gm server names the role that can.")
    if policy.places and within.isdisjoint(policy.places):
        raise Refusal("forbidden", "This server limits where encounters start. /gm server lists the places.")


def lapses_after(encounter: Encounter) -> float | None:
    """The seconds without a step after which one that has not begun gives way to another."""
    if encounter.phase != "setup":
        return None
    has_players = any(who.keeper not in (None, *encounter.gms) for who in encounter.roster)
    return DAY * (DAYS_TO_LAPSE_WITH_PLAYERS if has_players and not encounter.private else DAYS_TO_LAPSE)
