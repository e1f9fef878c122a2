"""Setting an encounter up: adding combatants, placing them, and beginning."""

from rules import cards, turns
from rules.commands import FOES, PLAYERS, Add, Begin
from rules.events import Joined, RoundBegan
from rules.fight import Fight
from rules.legality import check_square
from rules.movement import occupied
from rules.names import clean_name, find, fold, unique_name
from rules.references import sheet_faults
from rules.refusal import Refusal
from rules.scene import Scene
from rules.state import Combatant
from rules.terms import MAX_COMBATANTS, Square

MAX_SIDES = 8
MAX_EVER_ADDED = 200


def sides_of(scene: Scene) -> list[str]:
    """The two usual sides come first, so that each keeps its place and its look whoever joins first."""
    return list(dict.fromkeys([PLAYERS, FOES, *(who.side for who in scene.encounter.roster)]))


def add(fight: Fight, command: Add) -> None:
    encounter, sheet = fight.encounter, command.sheet
    if faults := sheet_faults(fight.pack, sheet):
        raise Refusal(
            "invalid", f"{sheet.name} does not fit this encounter's rules. Its {faults[0][0]}: {faults[0][1]}."
        )
    room = min(MAX_COMBATANTS - len(encounter.roster), MAX_EVER_ADDED - len(encounter.combatants))
    if not 1 <= command.count <= room:
        raise Refusal("limit", f"An encounter holds up to {MAX_COMBATANTS} combatants, and has room for {room} more.")
    side = clean_name(command.side, "A side's name")
    side = next((known for known in sides_of(fight) if fold(known) == fold(side)), side)
    if len({*sides_of(fight), side}) > MAX_SIDES:
        raise Refusal("limit", f"An encounter has up to {MAX_SIDES} sides. Choose one that exists.")
    if command.at is not None:
        check_square(fight, command.at)

    has_morale = command.npc and sheet.nerve != "fearless"
    for _ in range(command.count):
        who = Combatant(
            id=len(encounter.combatants),
            name=unique_name(clean_name(sheet.name), (o.name for o in encounter.roster), numbered=command.count > 1),
            side=side,
            sheet=sheet.model_copy(update={"text": ""}),
            at=free_square(fight, command.at or _muster_point(fight, side)),
            resources={name: row.start for name, row in fight.pack.resources.items() if has_morale or name != "morale"},
            npc=command.npc,
            owner=command.owner,
            hidden=command.hidden,
            discards=tuple(sheet.deck),
        )
        encounter.combatants.append(who)
        fight.emit(Joined(who.id))
        if encounter.phase == "running":
            _enter_late(fight, who)


def _muster_point(scene: Scene, side: str) -> Square:
    """The first two sides face each other one move apart; the others close the ring."""
    grid, gap = scene.grid, scene.numbers.starting_gap
    west, north = max(0, (grid.width - 1 - gap) // 2), max(0, (grid.height - 1 - gap) // 2 - 1)
    east, south = min(grid.width - 1, west + gap), min(grid.height - 1, north + gap + 2)
    middle, centre = (grid.height - 1) // 2, (west + east) // 2
    right, bottom = grid.width - 1, grid.height - 1
    points = [
        (west, middle),
        (east, middle),
        (centre, north),
        (centre, south),
        (0, 0),
        (right, bottom),
        (right, 0),
        (0, bottom),
    ]
    return points[list(dict.fromkeys([*sides_of(scene), side])).index(side)]


def free_square(scene: Scene, near: Square) -> Square:
    """Fills a rank first, and then the ranks behind it."""
    grid = scene.grid
    inward = 1 if near[0] * 2 < grid.width else -1

    def cost(square: Square) -> tuple[int, int]:
        across, down = square[0] - near[0], square[1] - near[1]
        return abs(down) + abs(across) * (8 if across * inward > 0 else 3), -down

    square = min(grid.squares(grid.floor & ~occupied(scene)), key=cost, default=None)
    if square is None:
        raise Refusal("limit", "The map has no free square left. Make it larger first.")
    return square


def _enter_late(fight: Fight, who: Combatant) -> None:
    """They act once this round: in their place if it is still to come, or else next."""
    encounter = fight.encounter
    if not encounter.fixed_order:
        turns.roll_initiative(fight, who)
    cards.renew_hand(fight, who)
    ranking = turns.in_initiative_order(fight, [*(fight.combatants[each] for each in encounter.order), who])
    behind = ranking[ranking.index(who.id) + 1 :]

    def with_newcomer(order: tuple[int, ...]) -> tuple[int, ...]:
        place = next((index for index, each in enumerate(order) if each in behind), len(order))
        return (*order[:place], who.id, *order[place:])

    encounter.order = with_newcomer(encounter.order)
    if encounter.round:
        encounter.queue = with_newcomer(encounter.queue)


def begin(fight: Fight, command: Begin) -> None:
    encounter = fight.encounter
    if encounter.phase != "setup":
        raise Refusal("not_now", "The fight has begun already. See /status.")
    sides = list(dict.fromkeys(who.side for who in fight.combatants if who.standing))
    if len(sides) < 2:
        raise Refusal(
            "not_now", "A fight needs two sides. Players use /join, and the GM adds foes with /encounter add."
        )
    ambush = find(command.ambush, ((side, side) for side in sides), "side") if command.ambush else None
    encounter.phase, encounter.fixed_order = "running", not command.roll_initiative
    present = [who for who in fight.combatants if who.present]
    for who in present:
        if command.roll_initiative:
            turns.roll_initiative(fight, who)
        cards.renew_hand(fight, who)
    encounter.order = turns.in_initiative_order(fight, present)
    if ambush:
        encounter.queue = tuple(each for each in encounter.order if fight.combatants[each].side == ambush)
        fight.emit(RoundBegan(0))
