"""An encounter that a GM has saved: a preset, with the parts of a preparation that a pack's encounter cannot have."""

from rules.content.definitions import Improvised
from rules.content.moments import Moment
from rules.content.preset import Preset
from rules.model.marks import Applied, Art, FloorPlan, Passage, Removal, Wound
from rules.model.order import Order
from rules.model.settings import TableSettings
from rules.model.words import Prose
from rules.util.terms import Data, Downfall, Square, Status


class NpcState(Data):
    """The fields of a `Combatant` that a GM can prepare. Ids in them count the saved groups."""

    at: Square
    resources: dict[str, float]  # only those that have changed
    status: Status
    downfall: Downfall | None
    fell: bool
    fate: int
    fate_spent: int
    wounds: tuple[Wound, ...]
    recent_wounds: int
    hand: tuple[str, ...]  # the duds that wounds have dealt
    discards: tuple[str, ...]
    applied: tuple[Applied, ...]
    had: tuple[str, ...]
    kit: tuple[str, ...]
    queued: tuple[Order, ...]
    standing_orders: tuple[Order, ...]
    drafts: tuple[Prose, ...]
    initiative: int = 0  # if the GM has set it
    belongings: dict[str, int] = {}
    borrowed: dict[str, int] = {}
    using: tuple[str, ...] = ()


class CueDetail(Data):
    """What a planned cue's text leaves open, such as whether a name is a side's."""

    when: Moment
    on_side: bool = False
    muster: Square | None = None
    remove: Removal | None = None


class SavedEncounter(Preset):
    """One that an earlier release saved has none of these fields."""

    settings: TableSettings | None = None
    improvised: dict[str, Improvised] = {}
    states: list[NpcState] = []  # one for each group, unless the fight had begun
    details: list[CueDetail] = []  # one for each cue, and then one for each goal
    opening: list[Passage] = []
    plan: FloorPlan = FloorPlan()
    art: Art | None = None  # a trigger in migrations/019_art.sql reads this
