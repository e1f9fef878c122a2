"""One step in progress: a private copy of the encounter, the dice, and the events so far."""

from collections.abc import Callable
from dataclasses import dataclass

from rules.content.pack import Pack
from rules.model.commands import Play
from rules.model.events import Driver, Event
from rules.model.scene import Scene
from rules.model.state import Combatant, Encounter
from rules.util import work
from rules.util.dice import Dice
from rules.util.refusal import Refusal
from rules.util.terms import Square

MAX_NESTING = 24
MAX_WORK = 2000  # effects and damage rolls in one turn
MAX_EVENTS = 50_000  # in one step
# Past either, a step stops between two turns and calls the GM.
STEP_WORK, STEP_EVENTS = 200_000, 5000
# Extra work for finishing the current turn. With less, two turns that each fit could be refused for ever.
TURN_WORK = 300_000


@dataclass(slots=True)
class Context:
    """What a rule can see."""

    owner: Combatant
    cause: str = ""  # the name of the card or condition that carries the rule
    card: str | None = None  # its id, if it is a card
    source: int | None = None  # who put it on, if it is a condition
    target: Combatant | None = None
    to: Square | None = None
    tags: frozenset[str] = frozenset()  # of the card being played
    play: Play | None = None  # only for the rules of the card being played
    event: Event | None = None
    driver: Driver = "person"
    evaded: frozenset[int] = frozenset()  # those who dodged the spell being cast
    effort: bool = False  # so the rule goes on although its owner is down
    spot: Square | None = None  # the square that the card is aimed at, in place of a target


class Fight(Scene):
    def __init__(
        self,
        pack: Pack,
        before: Encounter,
        dice: Dice,
        react: Callable[["Fight", Event], None] = lambda *_: None,
        take_cues: Callable[["Fight"], object] = lambda _: None,
    ) -> None:
        super().__init__(pack, before.copy())
        self.dice = dice
        self.events: list[Event] = []
        self.nesting = 0
        self.work = 0
        self.events_noticed = 0  # how many of the events the unaware have had their chance to notice
        self.by_habit = False  # set for the rest of the step once tactics take too long over a choice
        self._spent_before = work.spent()
        self._react, self._take_cues = react, take_cues
        self._before = Scene(pack, before)
        self._noticed: dict[int, tuple[str, ...]] = {}

    def emit(self, event: Event) -> None:
        work.spend(3)
        self.events.append(event)
        self._react(self, event)

    def next_serial(self, kind: str) -> int:
        """Count an event of this kind, and return how many came before it. Their phrases take turns by that."""
        told = self.encounter.told
        told[kind] = told.get(kind, 0) + 1
        return told[kind] - 1

    @property
    def has_run_long(self) -> bool:
        return work.spent() - self._spent_before > STEP_WORK or len(self.events) > STEP_EVENTS

    def take_cues(self) -> None:
        """Alert the unaware and run the cues that are due, before the next play."""
        self._take_cues(self)

    def spend(self, cause: str) -> None:
        """Count one effect or damage roll, and refuse the step if rules keep triggering one another."""
        self.work += 1
        work.spend(1)
        if self.work > MAX_WORK or self.nesting > MAX_NESTING or len(self.events) > MAX_EVENTS:
            raise Refusal(
                "runaway",
                f"The house rules around {cause} keep triggering one another, so I stopped. The encounter is as it "
                "was. Try another action; the GM can mend the pack for the next fight.",
            )

    def notice(self, combatant: Combatant, conditions: tuple[str, ...]) -> tuple[str, ...]:
        """Record a combatant's current conditions, and return those recorded before."""
        earlier = self._noticed.get(combatant.id)
        if earlier is None:
            known = self._before.combatants
            earlier = tuple(self._before.modifiers(known[combatant.id]).conditions) if combatant.id < len(known) else ()
        self._noticed[combatant.id] = conditions
        return earlier
