"""Setting an encounter up: adding and placing combatants, a GM's made-up statuses, and beginning."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count

from rules.combat import cards
from rules.combat.choosing.legality import not_in_these_rules
from rules.combat.conditions import add_condition, leave_fight, review
from rules.combat.equipment import belongings
from rules.combat.equipment.gear import less
from rules.combat.fight import Fight
from rules.combat.goals import goal_met, reinforcements
from rules.combat.map.ground import lay
from rules.combat.map.obstacles import check_ground, check_square
from rules.combat.words import sheet_author
from rules.content.belongings import minus
from rules.content.definitions import Improvised
from rules.content.moments import Reaches, as_typed
from rules.content.preset import MIN_MAP_SIDE
from rules.content.references import character_faults, sheet_faults
from rules.content.tables import WALL
from rules.flow import arrival, rooms, turns
from rules.flow.between_fights import fitted
from rules.flow.placement import facing, free_square, muster_point, out_of_harm, room_of
from rules.model.commands import FOES, NO_SIDE, PLAYERS, Add, Begin, Redraw, Remove, Reshape
from rules.model.events import Displaced, Joined, RoundBegan, SideMade
from rules.model.marks import Applied, Carried
from rules.model.scene import Scene
from rules.model.state import Combatant, Encounter
from rules.util.grid import area, parse_squares, square_name
from rules.util.names import clean_name, find, fold, squeezed, unique_name
from rules.util.refusal import Refusal
from rules.util.terms import HIGHEST_RANK, LOWEST_RANK, MAX_COMBATANTS, MAX_MAP_SIDE, Role, Square, words
from rules.util.walls import unpacked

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


MAX_SIDES = 8
MAX_EVER_ADDED = 200
MAX_REMEMBERED = 600  # with those who left before the fight
MAP_SIZES = f"A map has from {MIN_MAP_SIDE} to {MAX_MAP_SIDE} columns, and as many rows."


def sides_of(scene: Scene) -> list[str]:
    """Return the sides. The two usual ones come first, so that each keeps its place and look whoever joins first."""
    return list(dict.fromkeys([PLAYERS, FOES, *(who.side for who in scene.encounter.roster if not who.role)]))


def side_named(scene: Scene, typed: str) -> str:
    """Return the existing side with this name in any letter case, or else the name as a new side."""
    side, known = clean_name(typed, "A side's name"), sides_of(scene)
    side = next((each for each in known if fold(each) == fold(side)), side)
    if len({*known, side}) > MAX_SIDES:
        raise Refusal("limit", f"An encounter has up to {MAX_SIDES} sides. Choose one that exists.")
    return side


def join_side(fight: Fight, typed: str) -> str:
    """Return the named side, and announce it if it is new, since that may be a typing mistake."""
    side = side_named(fight, typed)
    if side not in sides_of(fight):
        fight.emit(SideMade(side))
    return side


def add(fight: Fight, command: Add) -> None:
    encounter, sheet = fight.encounter, command.sheet
    if faults := (sheet_faults if command.npc else character_faults)(fight.pack, sheet):
        raise Refusal(
            "invalid", f"{sheet.name} does not fit this encounter's rules. Its {faults[0][0]}: {faults[0][1]}."
        )
    if command.count < 1:
        raise Refusal("invalid", "The count is how many to add: give 1 or more.")
    if command.elite is not None and not LOWEST_RANK <= command.elite <= HIGHEST_RANK:
        raise Refusal(
            "limit",
            f"An elite's rank goes from {LOWEST_RANK} to {HIGHEST_RANK}: how many characters it is a match for.",
        )
    if command.count > (room := MAX_COMBATANTS - len(encounter.roster)):
        raise Refusal("limit", f"An encounter holds up to {MAX_COMBATANTS} combatants, and has room for {room} more.")
    keeper = None if command.npc else command.owner
    for known in encounter.combatants if keeper is not None else ():
        if known.keeper == keeper and fold(known.sheet.name) == fold(sheet.name):
            if known.status != "removed":
                raise Refusal("invalid", f"{sheet.name} is in this encounter already. See /status.")
            if known.removed_as:
                _bring_belongings(fight, known, command)
                _come_back(fight, known)
                return
    _require_places(encounter, command.count)
    if command.at is not None:
        check_square(fight, command.at)

    role = role_of(fight, command)
    if role and command.elite:
        raise Refusal("invalid", f"A {role} takes no turns, so it cannot be an elite. Leave one of the two out.")
    side = NO_SIDE if role else join_side(fight, command.side)
    has_morale = command.npc and sheet.nerve != "fearless" and "morale" not in sheet.lacks and not role
    near = command.at or _muster_point(fight, side)
    for _ in range(command.count):
        who = Combatant(
            id=len(encounter.combatants),
            name=unique_name(clean_name(sheet.name), (o.name for o in encounter.roster), numbered=command.count > 1),
            side=side,
            sheet=(undescribed := sheet.model_copy(update={"text": ""})),
            at=free_square(fight, near),
            resources={name: row.start for name, row in fight.pack.resources.items() if has_morale or name != "morale"},
            npc=command.npc,
            owner=command.owner,
            keeper=keeper,
            hidden=command.hidden,
            discards=tuple(sheet.deck),
            kit=less(tuple(sheet.kit), command.carried.used_kit if command.carried else ()),
            elite=command.elite,
            likeness=command.likeness,
            role=role,
            sparring=command.sparring,
            brought=command.carried,
            author=command.author and sheet_author(fight.pack, undescribed, command.author),
        )
        _bring_belongings(fight, who, command)
        who.fate = max(sheet.fate if command.npc else encounter.settings.fate, who.might if who.elite else 0)
        if command.carried:
            carried = fitted(fight.pack, sheet, command.carried)
            who.wounds = carried.wounds
            who.resources |= {name: value for name, value in carried.resources.items() if name in who.resources}
        encounter.combatants.append(who)
        fight.emit(Joined(who.id, side=who.side))
        for status in command.statuses:
            add_condition(fight, who, Applied(status_id(fight, status.condition), status.ticks))
            review(fight, who)
        if encounter.phase == "running" and not role:
            _enter_late(fight, who)


def _bring_belongings(scene: Scene, who: Combatant, command: Add) -> None:
    things = minus(command.sheet.belongings, command.elsewhere)
    still_spars = who.sparring and not command.sparring  # they left the fight while sparring, and have come back
    belongings.bring(scene.pack, who, things, keeps=command.npc or (command.keeps and not still_spars))


def _require_places(encounter: Encounter, count: int) -> None:
    """Refuse more combatants than a fight can remember. No id is used twice, since the log names by id."""
    left = sum(who.status == "removed" and not who.removed_as for who in encounter.combatants)
    for most, used, whom in (
        (MAX_EVER_ADDED, len(encounter.combatants) - left, "who have been removed from the fight"),
        (MAX_REMEMBERED, len(encounter.combatants), "who left before it began"),
    ):
        if used + count > most:
            raise Refusal(
                "limit",
                f"Up to {most} combatants can join one encounter, counting those {whom}, and this one has room for "
                f"{most - used} more. Start another with /encounter start.",
            )


def role_of(scene: Scene, command: Add) -> Role | None:
    """Return a new NPC's role. A creature with an object's body is an object by default."""
    plan = scene.pack.bodies.get(command.sheet.body)
    return (command.role or ("object" if plan and plan.breaks_at else None)) if command.npc else None


def remove(fight: Fight, command: Remove) -> None:
    who = fight.combatants[command.who]
    if fight.encounter.phase == "running":
        who.removed_as = "dead" if who.doomed else who.status
    else:
        who.left_changed = not who.npc and not _is_as_they_joined(fight, who)
    who.expelled |= command.expels
    leave_fight(fight, who, "removed")


def _is_as_they_joined(scene: Scene, who: Combatant) -> bool:
    brought = fitted(scene.pack, who.sheet, who.brought or Carried((), {}))
    levels = {name: brought.resources.get(name, scene.pack.resources[name].start) for name in who.resources}
    return who.standing and not who.applied and (who.wounds, who.resources) == (brought.wounds, levels)


def _come_back(fight: Fight, who: Combatant) -> None:
    """Put back a character who left this fight. Rejoining heals nothing, and gives no second turn."""
    if who.removed_as != "standing":
        raise Refusal("invalid", f"{who.name} was {who.removed_as} on leaving, and cannot join this fight again.")
    who.name = unique_name(who.name, (other.name for other in fight.encounter.roster))
    who.side, who.at = side_named(fight, who.side), free_square(fight, who.at)
    who.status, who.removed_as = "standing", None
    fight.emit(Joined(who.id, side=who.side))
    cards.renew_hand(fight, who)


@contextmanager
def joining_afresh(fight: Fight) -> Iterator[None]:
    """Keep the players' characters aside while a scene is laid out, and then place them as if they had just joined."""
    encounter = fight.encounter
    aside = [(who, who.status) for who in encounter.roster]
    for who, _ in aside:
        who.status = "removed"
    yield
    if len(encounter.roster) + len(aside) > MAX_COMBATANTS:
        raise Refusal("limit", f"With those who have joined, that is over {MAX_COMBATANTS} combatants. Choose another.")
    for who, status in aside:
        who.name = unique_name(who.name, (other.name for other in encounter.roster))
        who.side = side_named(fight, who.side)
        who.at = free_square(fight, _muster_point(fight, who.side))
        who.status, who.fate = status, max(0, encounter.settings.fate - who.fate_spent)


def reshape(fight: Fight, command: Reshape) -> None:
    walls = " ".join(map(square_name, command.walls))
    lay(fight, None, fight.encounter.walls)
    _resize(fight, command.width, command.height)
    redraw(fight, Redraw(terrain={WALL: walls}))


def _resize(fight: Fight, width: int, height: int) -> None:
    if not all(MIN_MAP_SIDE <= side <= MAX_MAP_SIDE for side in (width, height)):
        raise Refusal("limit", MAP_SIZES)
    encounter = fight.encounter
    encounter.width, encounter.height = width, height
    lay(fight, None, [(x, y) for x, y in fight.ground if x >= width or y >= height])


def redraw(fight: Fight, command: Redraw) -> None:
    """Change the map. Anyone left off it, or on a closed square, goes to the nearest free square."""
    encounter = fight.encounter
    _resize(fight, command.width or encounter.width, command.height or encounter.height)
    lay(fight, None, parse_squares(command.clear))
    for kind, text in command.terrain.items():
        if kind not in fight.pack.terrain:
            raise not_in_these_rules(f"{words(kind)} terrain. Add its pack with /pack add, and start again")
        squares = parse_squares(text)
        for square in squares:
            rooms.require_on_map(fight, square)
        lay(fight, kind, squares)
    if command.remove in ("walls", "both"):
        rooms.set_walls(fight, (), ())
    encounter.art = command.art or (None if command.remove in ("picture", "both") else encounter.art)
    if plan := command.plan:
        is_new = plan.thin_walls != encounter.thin_walls  # or else everyone stays where the GM has put them
        rooms.set_walls(fight, unpacked(plan.thin_walls), plan.doors)
        if is_new:
            _move_in(fight, command.muster)
    rooms.draw(fight, command.rooms, command.doors)
    if command.muster:
        check_ground(fight, command.muster)
        encounter.muster = command.muster
    grid = fight.grid
    for cue, _ in encounter.goals:
        if isinstance(cue.awaits, Reaches) and not any(map(grid.contains, area(cue.awaits.squares))):
            raise Refusal(
                "invalid", f"That leaves the goal at {cue.awaits.squares} off the map. Drop it first, with /gm cues."
            )
    displaced = [who for who in encounter.combatants if not grid.contains(who.at) or who.at in grid.walls]
    taken = grid.mask(who.at for who in encounter.combatants if who.standing and who not in displaced)
    for who in displaced:
        is_lost = fight.has_rooms and not grid.contains(who.at) and who.present
        who.at = free_square(fight, _muster_point(fight, who.side) if is_lost else who.at, taken, anywhere=True)
        if who.status not in ("fled", "removed"):
            fight.emit(Displaced(who.id, who.at))
        taken |= grid.bit(who.at) if who.standing else 0


def _move_in(fight: Fight, muster: Square | None) -> None:
    """Choose a muster among new walls, unless one is given, and bring everyone into its room."""
    encounter, grid = fight.encounter, fight.grid
    encounter.muster = None
    if muster:
        check_ground(fight, muster)
    if not (encounter.thin_walls and (muster := muster or arrival.entrance(fight))):
        return
    encounter.muster, room = muster, room_of(fight, muster)
    outside = [who for who in encounter.combatants if not (grid.contains(who.at) and grid.bit(who.at) & room)]
    taken = grid.mask(who.at for who in encounter.combatants if who.standing and who not in outside)
    points = {side: facing(fight, side, sides_of(fight), muster) for side in {who.side for who in outside}}
    for who in outside:
        barred = taken | grid.floor & ~room if room & ~taken else taken
        who.at = free_square(fight, points[who.side], barred)
        taken |= grid.bit(who.at) if who.standing else 0


def joining_square(scene: Scene) -> Square:
    """Return where a player's character appears, unless someone stands there. Refuse if the map has no ground."""
    return free_square(scene, _muster_point(scene, PLAYERS), taken=0)


def _muster_point(scene: Scene, side: str) -> Square:
    return out_of_harm(scene, muster_point(scene, side, sides_of(scene)))


def _enter_late(fight: Fight, who: Combatant) -> None:
    """Give a latecomer one turn this round: at their initiative if that is still to come, or else next."""
    encounter = fight.encounter
    if not encounter.fixed_order:
        turns.roll_initiative(fight, who)
    cards.renew_hand(fight, who)
    turns.take_place(fight, who, to_act=encounter.round > 0)


def begin(fight: Fight, command: Begin) -> None:
    encounter = fight.encounter
    if encounter.phase != "setup":
        raise Refusal("not_now", "The fight has begun already. See /status.")
    sides = list(dict.fromkeys(who.side for who in fight.combatants if who.fights))
    if len({*map(fold, sides), *(side for _, side in reinforcements(fight))}) < 2 or not sides:
        players = "open it to the players" if encounter.private else "have the players press Join"
        raise Refusal("not_now", f"A fight needs two sides. Add foes, and {players}.")
    if met := goal_met(fight):
        raise Refusal(
            "not_now", f'The goal "{as_typed(met[0].when)}" is met already. Move someone, or drop it with /gm cues.'
        )
    if command.ambush and fold(command.ambush) in {side for _, side in reinforcements(fight)} - set(map(fold, sides)):
        raise Refusal("not_now", "That side has yet to arrive, so it cannot strike first. Begin without the ambush.")
    ambush = find(command.ambush, ((side, side) for side in sides), "side") if command.ambush else None
    encounter.phase, encounter.fixed_order, encounter.private = "running", not command.roll_initiative, False
    encounter.prepared = replace(encounter.drawing, thin_walls=None)
    encounter.playing_on = len(sides) == 1  # the foes lie in wait
    present = turns.turn_takers(fight)
    for who in present:
        if command.roll_initiative and not who.initiative:  # which the GM may have set
            turns.roll_initiative(fight, who)
        cards.renew_hand(fight, who)
    encounter.order = turns.in_initiative_order(fight, present)
    if ambush:
        encounter.queue = tuple(each for each in encounter.order if fight.combatants[each].side == ambush)
        fight.emit(RoundBegan(0))
