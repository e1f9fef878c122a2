"""Plays an encounter many times through the resolver, with everyone run by their tactics."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, fields

from rules.content.pack import Pack
from rules.content.sheet import Sheet
from rules.model.commands import PLAYERS, Add, Begin, Enrol, Resume, Start
from rules.model.events import AttackRolled, CardDealt, Event, TurnBegan, WentDown
from rules.model.settings import TableSettings
from rules.model.state import Combatant, Encounter
from rules.resolver import open_encounter, resolve
from rules.util.dice import Dice
from rules.util.refusal import Refusal
from rules.util.terms import RANK

MAX_ROUNDS = 30  # played in one fight, before it counts as a draw
PARTY_SIZE = 4


@dataclass
class Tally:
    """Counts of fights, but for `attacks` and `hits`, which count to-hit rolls. Combatants are keyed by id."""

    fights: int = 0
    wins: Counter[str] = field(default_factory=Counter)  # by side
    draws: int = 0
    rounds: Counter[int] = field(default_factory=Counter)  # by how many the fight lasted
    dead: Counter[int] = field(default_factory=Counter)
    maimed: Counter[int] = field(default_factory=Counter)  # gained a critical or severed location, and may be dead too
    down: Counter[int] = field(default_factory=Counter)  # down or dead at the end
    down_before_turn: Counter[int] = field(default_factory=Counter)  # before their first in the simulation
    attacks: int = 0
    hits: int = 0
    with_dud: int = 0
    won_standing: Counter[int] = field(default_factory=Counter)  # on their feet when their side won
    with_death: Counter[str] = field(default_factory=Counter)  # by the side that lost someone

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(*(getattr(self, each.name) + getattr(other, each.name) for each in fields(self)))

    def rounds_at(self, share: float) -> int:
        """The round by which this share of the fights had ended: 0.5 gives the median."""
        ended = 0
        for rounds, fights in sorted(self.rounds.items()):
            ended += fights
            if ended >= share * self.fights:
                return rounds
        return 0


def ready_made(pack: Pack, preset_id: str, party: list[Sheet]) -> Encounter:
    """One of the pack's encounters, with the party mustered and the fight not yet begun."""
    preset = pack.encounters[preset_id]
    encounter, _ = open_encounter(pack, Start(title=preset.name, gm=0, seed=0, preset=preset))
    return with_party(pack, encounter, party)


def ready_made_party(pack: Pack) -> list[Sheet]:
    return list(pack.characters.values())[:PARTY_SIZE]


def with_party(pack: Pack, encounter: Encounter, party: list[Sheet]) -> Encounter:
    joining = Enrol(additions=[Add(sheet=sheet, side=PLAYERS, npc=False) for sheet in party])
    return resolve(pack, encounter, joining)[0]


def simulate(pack: Pack, encounter: Encounter, fights: int, seed: int) -> Tally:
    """Play an encounter many times. The same seed gives the same tally. Raises `Refusal` if it cannot be played."""
    tally = Tally()
    for end, events in play_outs(pack, encounter, fights, seed):
        count(pack, tally, encounter, end, events)
    return tally


def play_outs(pack: Pack, encounter: Encounter, fights: int, seed: int) -> Iterator[tuple[Encounter, list[Event]]]:
    """Yield how each of the fights ends, with all its events."""
    if encounter.phase == "ended":
        raise Refusal("not_now", "This encounter is over, so there is nothing to simulate.")
    start, dice = _unattended(encounter), Dice(seed)
    for _ in range(fights):
        yield _play_out(pack, start, dice)


def _unattended(encounter: Encounter) -> Encounter:
    """Return a copy in which tactics run everyone. Morale is given on joining, so player characters still have none."""
    copy = encounter.copy()
    copy.settings, copy.seed = TableSettings(order=encounter.settings.order, lethal=encounter.settings.lethal), 0
    copy.away, copy.misses, copy.attempt = (), {}, None
    if copy.phase == "running":
        copy.paused = copy.paused or "gm"
    for who in copy.combatants:
        who.stand_in = not who.npc
        who.npc, who.owner, who.queued, who.standing_orders = True, None, (), ()
    return copy


def _play_out(pack: Pack, start: Encounter, dice: Dice) -> tuple[Encounter, list[Event]]:
    if start.phase == "setup":
        encounter, events = resolve(pack, start, Begin(), dice)
    else:
        encounter, events = start.copy(), []
        for who in encounter.combatants:  # nobody at the table knows the order of a draw pile
            who.draw = tuple(dice.shuffled(sorted(who.draw)))
    while encounter.paused and encounter.round - start.round < MAX_ROUNDS:
        # Tactics do not go looking for foes who lie in wait, so those are brought to them.
        stalled = encounter.playing_on and encounter.paused == "idle"
        encounter, more = resolve(pack, encounter, Resume(waves="now" if stalled else "never"), dice)
        events += more
    return encounter, events


def count(pack: Pack, tally: Tally, start: Encounter, end: Encounter, events: list[Event]) -> None:
    """Add one fight to a tally."""
    tally.fights += 1
    tally.rounds[end.rounds_fought] += 1
    if end.winner is None:
        tally.draws += 1
    else:
        tally.wins[end.winner] += 1

    waiting = {who.id for who in start.combatants if who.fights and not start.turn_of(who)}
    dud = False
    for event in events:
        if type(event) is AttackRolled:
            tally.attacks += 1
            tally.hits += event.outcome == "hit"
        elif type(event) is TurnBegan:
            waiting.discard(event.who)
        elif type(event) is CardDealt:
            dud = dud or "involuntary" in pack.cards[event.card].tags
        elif type(event) is WentDown and event.who in waiting:
            waiting.remove(event.who)
            tally.down_before_turn[event.who] += 1
    tally.with_dud += dud

    tally.with_death.update({who.side for who in end.combatants if who.status == "dead" and not who.role})
    ruined_before = {who.id: _ruined(who) for who in start.combatants}  # reinforcements are not among them
    for after in end.combatants:
        if after.standing and after.side == end.winner:
            tally.won_standing[after.id] += 1
        if after.status == "dead":
            tally.dead[after.id] += 1
        if after.status in ("down", "dead"):
            tally.down[after.id] += 1
        if _ruined(after) - ruined_before.get(after.id, set()):
            tally.maimed[after.id] += 1


def _ruined(who: Combatant) -> set[str]:
    return {wound.location for wound in who.wounds if RANK[wound.severity] >= RANK["broken"]}
