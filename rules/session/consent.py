"""Who has charge of a character. Anyone can start an encounter, so being its GM gives no such right."""

from collections.abc import Container
from typing import Annotated

from pydantic import Field

from rules.combat.equipment.gear import expendable
from rules.combat.goals import members
from rules.content.belongings import of_kind
from rules.content.sheet import Sheet
from rules.model import commands
from rules.model.commands import Add, Command
from rules.model.scene import Scene
from rules.model.state import Combatant, Encounter
from rules.session.session import Caller, Session, Step
from rules.util.refusal import Refusal
from rules.util.terms import STATS, Data

HOW_TO_BE_ACCEPTED = "A player accepts you by joining a fight of yours, or with /character gms."
MAX_PLACES = 50
MAX_STARTED = 10  # live encounters in one server, for a member who is not one of its GMs
DAY = 24 * 3600
DAYS_TO_LAPSE, DAYS_TO_LAPSE_WITH_PLAYERS, DAYS_TO_LAPSE_ONCE_BEGUN = 3, 14, 30


class Policy(Data):
    """What a server's GMs have decided for everyone else. `places` are channels or categories; none is anywhere."""

    starters: int | None = None  # the role that may start encounters
    places: Annotated[tuple[int, ...], Field(max_length=MAX_PLACES)] = ()
    approval: bool = False  # of new and changed sheets


def has_charge(caller: Caller, player: int) -> bool:
    """Return whether the caller may enrol, read, rest or lastingly wound this player's characters."""
    return caller.manager or (player != caller.user and player in caller.accepted_by)


def require_charge(caller: Caller, player: int, of_what: str = "their characters") -> None:
    if has_charge(caller, player):
        return
    if player == caller.user:
        raise Refusal("forbidden", "Nobody but a server's GM has charge of their own character. Ask another GM.")
    raise Refusal("forbidden", f"You do not have charge of {of_what}. {HOW_TO_BE_ACCEPTED}")


def may_enrol(session: Session, caller: Caller, player: int) -> bool:
    """Return whether the caller may add this player. One who has left the fight can only rejoin by themselves."""
    return player == caller.user or (has_charge(caller, player) and player not in session.unwilling)


def unwilling_after(before: Session, after: Encounter, caller: Caller, command: Command) -> frozenset[int]:
    """Return the members not to ping: those who left, or were given a part unasked, and have not acted since."""
    user = caller.user
    match command:
        case commands.HandOver(owner=int(other)) | commands.Appoint(user=other, gm=True):
            if other != user and not (has_charge(caller, other) or _takes_part(before.encounter, other)):
                return before.unwilling - {user} | {other}
        case commands.Remove() if user is not None and after.combatants[command.who].keeper == user:
            return before.unwilling if _takes_part(after, user) else before.unwilling | {user}
        case commands.Away(away=True):
            return before.unwilling
    return before.unwilling - {user}


def may_ping(step: Step, user: int) -> bool:
    """Return whether this step may ping the user. An unwilling one is pinged once, if handed another's character."""
    command = step.command
    if user not in step.after.unwilling:
        return True
    if not isinstance(command, commands.HandOver) or step.before is None or user in step.before.unwilling:
        return False
    return step.after.encounter.combatants[command.who].keeper not in (None, step.caller.user)


def _takes_part(encounter: Encounter, user: int) -> bool:
    return user in encounter.gms or any(who.keeper == user for who in encounter.roster)


def is_sparring(session: Session, player: int, accepting_the_gm: Container[int], founder: int | None = None) -> bool:
    """Return whether the player's wounds here will not last: its first GM lacks charge of them, or they set it up."""
    first = session.encounter.gms[0]
    is_their_own = player in (first, founder) or first in session.unwilling
    return not session.encounter.official and (is_their_own or player not in accepting_the_gm)


def is_at_stake(encounter: Encounter, who: Combatant) -> bool:
    return encounter.settings.carry and who.keeper is not None and not who.sparring


def additions_in(command: Command) -> list[Add]:
    """Return the `Add` commands in this command that add a player's character."""
    added = command.additions if isinstance(command, commands.Enrol) else [command]
    return [each for each in added if isinstance(each, Add) and not each.npc and each.owner is not None]


def needs_consent(encounter: Encounter, command: Command) -> bool:
    """Return False for the commands that make up most steps, so that they need not read who has accepted whom."""
    if isinstance(command, commands.Play | commands.SetOrders):
        return _whose_belongings(encounter, command) is not None
    return not isinstance(command, commands.Write)


def _whose_belongings(encounter: Encounter, command: Command) -> Combatant | None:
    """Return the combatant whose belongings a command moves or uses up, or leaves an order to use up."""
    match command:
        case commands.Loot():
            return encounter.combatants[command.who]
        case commands.Play():
            who = encounter.combatants[command.actor]
            is_kept = command.card in who.kit and command.card not in expendable(who)
            return who if command.transfer or is_kept else None
        case commands.SetOrders():
            who = encounter.combatants[command.actor]
            lists = (command.queued, who.queued), (command.standing, who.standing_orders)
            ordered = {line.card for new, old in lists for line in new or () if line not in old}
            return who if ordered.intersection(of_kind(who.belongings, "item")) else None
    return None


def check_consent(session: Session, caller: Caller, command: Command) -> None:
    """Refuse a command that enrols or lastingly changes a character whom the caller does not have charge of."""
    if not all(may_enrol(session, caller, each.owner or 0) for each in additions_in(command)):
        raise Refusal("forbidden", "That member has to choose this fight. Invite them with /encounter enrol.")
    _require_charge_of(_touched(session.scene, command), caller)
    if (who := _whose_belongings(session.encounter, command)) and who.keeper != caller.user:
        _require_charge_of_belongings(who, caller)


def _require_charge_of_belongings(who: Combatant, caller: Caller) -> None:
    if who.keeps and who.keeper is not None:
        require_charge(caller, who.keeper, f"{who.name}, whose belongings last")


def gift_is_kept(encounter: Encounter, caller: Caller, who: Combatant) -> bool:
    """Return whether a gift outlasts the fight. An NPC's can be looted, so it takes the GM whom players accept."""
    if who.keeper is None:
        return caller.manager or caller.user == encounter.gms[0]
    return who.keeps and has_charge(caller, who.keeper)


def check_undo(now: Encounter, earlier: Encounter, caller: Caller) -> None:
    """Refuse an undo that changes the lasting wounds of a character whom the caller does not have charge of."""
    pairs = list(zip(now.combatants, earlier.combatants, strict=False))
    for who, then in pairs:
        if who.belongings != then.belongings:
            _require_charge_of_belongings(who, caller)
    changed = [
        who
        for who, then in pairs
        if (who.wounds, who.resources) != (then.wounds, then.resources)
        or (who.status == "dead") != (then.status == "dead")
    ]
    _require_charge_of([who for who in changed if who.status != "removed" and now.phase != "ended"], caller)


def _touched(scene: Scene, command: Command) -> list[Combatant]:
    """Return the combatants that a GM's command could lastingly change, or that it starts to hold."""
    match command:
        case (
            commands.GiveWound()
            | commands.ClearWound()
            | commands.SetCondition()
            | commands.SetResource()
            | commands.SetState()
            | commands.GiveItem()
            | commands.Adjudicate(upshot="wounded" | "status")
        ):
            return [scene.combatants[command.who]]
        case commands.SetStatus():
            return members(scene, command.subject)
        case commands.SetCue():
            return _touched(scene, command.command) if isinstance(command.command, commands.SetStatus) else []
        case commands.Unveil() | commands.Begin() if scene.encounter.private:
            return scene.encounter.roster
    return []


def _require_charge_of(touched: list[Combatant], caller: Caller) -> None:
    for who in touched:
        if who.keeper is not None and who.sparring is False:
            require_charge(caller, who.keeper, f"{who.name}, whose wounds here will last")


def require_right_to_start(policy: Policy, caller: Caller, roles: Container[int], within: set[int]) -> None:
    """Apply the server's policy. `within` is the channel with its parent channel and category."""
    if caller.manager:
        return
    if policy.starters is not None and policy.starters not in roles:
        raise Refusal("forbidden", "This server limits who starts encounters. /gm server names the role that can.")
    if policy.places and within.isdisjoint(policy.places):
        raise Refusal("forbidden", "This server limits where encounters start. /gm server lists the places.")


def require_room_to_start(caller: Caller, started: int) -> None:
    """Refuse an ordinary member another live encounter, since each takes up a channel."""
    if started >= MAX_STARTED and not caller.manager:
        raise Refusal(
            "limit",
            f"A member can have started {MAX_STARTED} live encounters in a server. End one from /encounter list, or "
            "ask one of the server's GMs, who have no limit.",
        )


def lapses_after(encounter: Encounter) -> float | None:
    """Return the idle seconds after which a new encounter may replace this one. None is never."""
    has_players = any(who.keeper not in (None, *encounter.gms) for who in encounter.roster)
    if encounter.phase == "setup":
        return DAY * (DAYS_TO_LAPSE_WITH_PLAYERS if has_players and not encounter.private else DAYS_TO_LAPSE)
    return None if has_players or encounter.phase == "ended" else DAY * DAYS_TO_LAPSE_ONCE_BEGUN


def _in_play(sheet: Sheet) -> Sheet:
    return sheet.model_copy(update={"name": "", "text": "", "stats": {stat: sheet.stat(stat) for stat in STATS}})


def changes_play(old: Sheet | None, new: Sheet) -> bool:
    return old is None or _in_play(old) != _in_play(new)


def require_approver(caller: Caller) -> None:
    if not caller.manager:
        raise Refusal(
            "forbidden", "Only the server's GMs read and approve sheets: it takes Manage Server or the GM role."
        )


def awaits_approval(name: str) -> Refusal:
    return Refusal(
        "not_now",
        f"{name}'s sheet is waiting for approval by one of the server's GMs, who find it in /character list. "
        "A ready-made character needs none.",
    )
