"""Everything that can be asked of the resolver. Combatants are named by id, and cards by their id in the pack."""

from functools import lru_cache
from typing import Annotated, Literal

from pydantic import Field

from rules.content.definitions import Improvised
from rules.content.moments import Moment, Subject
from rules.content.preset import Affliction, Preset, Redrawing
from rules.content.sheet import Sheet
from rules.model.marks import Art, Carried, FloorPlan, PortraitRef, Removal
from rules.model.order import Order
from rules.model.saved import SavedEncounter
from rules.model.settings import TableSettings
from rules.model.words import Prose
from rules.util.terms import Data, Role, Severity, Square, Stat
from rules.util.walls import DoorState

# The innate cards that have commands of their own.
ATTACK, DEFEND, MOVE, SPRINT, PASS, STABILISE = "attack", "defend", "move", "sprint", "pass", "stabilise"
ACT, SURRENDER, FLEE, CHANGE_WEAPON = "act", "surrender", "flee", "change_weapon"
FIRST_AID, DEFEND_ALLY, LEAD = "first_aid", "defend_ally", "lead"  # an older fight's pack lacks these
COMMANDED = (ATTACK, DEFEND, MOVE, SPRINT, PASS, STABILISE, ACT, SURRENDER, FLEE, CHANGE_WEAPON, FIRST_AID, DEFEND_ALLY)
# In place of a spare weapon's id. No id starts like this.
FISTS, OWN_WEAPON = "_fists", "_own"

RuledState = Literal["standing", "knocked_out", "dying", "stabilised", "dead", "surrendered", "fled"]

PauseReason = Literal[
    "gm", "idle", "all_away", "unreachable", "fault", "round_end", "death", "fight_end", "cue", "long", "last_foe"
]

PLAYERS, FOES = "Party", "Foes"
NO_SIDE = "No side"  # of bystanders and objects


class Start(Data):
    kind: Literal["start"] = "start"
    title: str
    gm: int
    seed: int
    settings: TableSettings = TableSettings()
    preset: SavedEncounter | Preset | None = None  # the subclass first, or a dump leaves out its fields
    private: bool = False
    official: bool = False
    author: int | None = None  # of the preset's text


class LayOut(Data):
    """Gives a preset to an encounter that was started without one."""

    kind: Literal["lay_out"] = "lay_out"
    title: str
    preset: SavedEncounter | Preset
    author: int | None = None  # of the preset's text


class Add(Data):
    kind: Literal["add"] = "add"
    sheet: Sheet
    side: str
    npc: bool
    owner: int | None = None
    count: int = 1
    at: Square | None = None
    hidden: bool = False
    carried: Carried | None = None
    elite: int | None = None
    likeness: PortraitRef | None = None
    role: Role | None = None
    statuses: list[Affliction] = []
    sparring: bool | None = None  # whether their saved wounds must not change; set by the referee
    author: int | None = None  # of the sheet's descriptions
    keeps: bool = False  # whether what they gain and lose outlasts the fight; set by the referee
    elsewhere: dict[str, int] = {}  # the sheet's belongings that are in another fight


class Enrol(Data):
    """Adds several combatants in one step."""

    kind: Literal["enrol"] = "enrol"
    additions: list[Add]


class Begin(Data):
    """Begins the fight. With `roll_initiative` off, turns go in the order of joining."""

    kind: Literal["begin"] = "begin"
    ambush: str | None = None
    roll_initiative: bool = True


class Transfer(Data):
    """So many of a thing, passed to the `other` combatant or taken from them."""

    other: int
    thing: str
    count: int = 1

    def is_among(self, offered: list["Transfer"]) -> bool:
        alike = (each for each in offered if (each.other, each.thing) == (self.other, self.thing))
        return any(1 <= self.count <= each.count for each in alike)


class Loot(Data):
    """Once the fight is over, takes a thing from the beaten, or `gives` one to another of the winners."""

    kind: Literal["loot"] = "loot"
    who: int
    transfer: Transfer
    gives: bool = False


class Play(Data):
    """A card, spell or action. `turn` and `spent` tie a button to the moment at which it was offered."""

    kind: Literal["play"] = "play"
    actor: int
    card: str
    target: int | None = None
    to: Square | None = None
    aim: str | None = None
    weapon: str | None = None
    stat: Stat | None = None
    difficulty: int = 0
    say: Prose = ""
    turn: int | None = None
    spent: int | None = None
    by: int | None = None  # the user, which the referee fills in
    subdue: bool = False
    leads: int | None = None  # the bystander to take along, where there is a choice
    asks: bool = False  # whether the player asks for the GM's ruling
    transfer: Transfer | None = None
    door: int | None = None  # its number, where there is a choice


@lru_cache(maxsize=1024)
def cached_play(
    actor: int, card: str, target: int | None = None, aim: str | None = None, to: Square | None = None
) -> Play:
    """Return a cached `Play`, for trying one out. Building the model costs more than checking the play."""
    return Play(actor=actor, card=card, target=target, aim=aim, to=to)


class Pause(Data):
    kind: Literal["pause"] = "pause"
    reason: PauseReason = "gm"
    detail: str = ""


class Resume(Data):
    """Ends a pause. After the last foe has fallen, `waves` says when those who wait on a moment are to come."""

    kind: Literal["resume"] = "resume"
    waves: Literal["never", "wait", "now"] = "never"


class End(Data):
    """Ends the fight. `as_offered` accepts the offer of a draw, which lapses with the next wound."""

    kind: Literal["end"] = "end"
    as_offered: bool = False


class Check(Data):
    """A stat check at any time. It costs no action."""

    kind: Literal["check"] = "check"
    actor: int
    stat: Stat
    difficulty: int = 0
    reason: Prose = ""


class Remove(Data):
    """Takes a combatant out of the encounter, for the GM or for a player who leaves."""

    kind: Literal["remove"] = "remove"
    who: int
    expels: bool = False  # a GM takes out someone else's character; set by the referee


class Skip(Data):
    """Skips one open turn, or all of them."""

    kind: Literal["skip"] = "skip"
    who: int | None = None


class Undo(Data):
    """Goes back to the state before an earlier step, which the referee fetches. `seed` gives the fresh dice."""

    kind: Literal["undo"] = "undo"
    seed: int
    sparring: tuple[int, ...] = ()  # restored characters whose saved wounds must not change; set by the referee
    silent: bool = False  # the step had no public message, so neither has this; set by the referee


class SetOrders(Data):
    """Replaces the lists that are given, and lifts an undo's suspension. `tactics` are for when no order applies."""

    kind: Literal["set_orders"] = "set_orders"
    actor: int
    queued: list[Order] | None = None
    standing: list[Order] | None = None
    tactics: str | None = None
    by: int | None = None


class Write(Data):
    """Saves words for a combatant, or a GM's narration if there is no `actor`.

    They are posted with the next action, unless `at_once`. With `replaces`, they replace the newest draft.
    """

    kind: Literal["write"] = "write"
    actor: int | None
    say: Prose
    at_once: bool = False
    replaces: bool = False


class Away(Data):
    kind: Literal["away"] = "away"
    user: int
    away: bool = True


class Remind(Data):
    """Reminds the awaited players. `since` (Unix seconds) is the end of an outage, and restarts their deadline."""

    kind: Literal["remind"] = "remind"
    since: float | None = None


class Expire(Data):
    """The deadline of the open turns has passed."""

    kind: Literal["expire"] = "expire"


class Configure(Data):
    kind: Literal["configure"] = "configure"
    settings: TableSettings


class Appoint(Data):
    """Makes a member a co-GM, or no longer one."""

    kind: Literal["appoint"] = "appoint"
    user: int
    gm: bool = True


class Reshape(Data):
    kind: Literal["reshape"] = "reshape"
    width: int
    height: int
    walls: list[Square]


class Redraw(Redrawing):
    """Changes part of the map. Unlike `Reshape` it keeps the rest, and so can wait as a cue."""

    kind: Literal["redraw"] = "redraw"
    muster: Square | None = None
    remove: Removal | None = None
    plan: FloorPlan | None = None
    art: Art | None = None


class Unveil(Data):
    """Ends a private preparation."""

    kind: Literal["unveil"] = "unveil"


class Narrate(Data):
    kind: Literal["narrate"] = "narrate"
    text: Prose


class GiveWound(Data):
    """Gives a combatant a wound. `grade` chooses its wound effect: 0 minor, 1 moderate, 2 severe."""

    kind: Literal["give_wound"] = "give_wound"
    who: int
    location: str
    part: str
    severity: Severity
    grade: Literal[0, 1, 2] | None = None


class ClearWound(Data):
    """Removes one wound by its index, or all of them."""

    kind: Literal["clear_wound"] = "clear_wound"
    who: int
    index: int | None = None


class SetCondition(Data):
    kind: Literal["set_condition"] = "set_condition"
    who: int
    condition: str
    on: bool = True
    ticks: int | None = None
    source: int | None = None


class SetResource(Data):
    kind: Literal["set_resource"] = "set_resource"
    who: int
    resource: str
    value: float


class SetState(Data):
    kind: Literal["set_state"] = "set_state"
    who: int
    state: RuledState


class Place(Data):
    kind: Literal["place"] = "place"
    who: int
    at: Square | None = None
    side: str | None = None
    initiative: int | None = None


class HandOver(Data):
    """Gives control of a combatant to a member, or back to the GM if `owner` is None."""

    kind: Literal["hand_over"] = "hand_over"
    who: int
    owner: int | None


class Hide(Data):
    kind: Literal["hide"] = "hide"
    who: int
    hidden: bool


class GiveItem(Data):
    """Gives a combatant an item, other gear or a keepsake. A count below zero takes them away."""

    kind: Literal["give_item"] = "give_item"
    who: int
    item: str
    count: int = 1
    sort: str = "item"  # the kind of belonging
    kept: bool = False  # whether it outlasts the fight; set by the referee

    @property
    def thing(self) -> str:
        return f"{self.sort}:{self.item}"


class SetStatus(Data):
    """Sets a status on a combatant or a side. Unlike `SetCondition` it uses names, and so can wait as a cue."""

    kind: Literal["set_status"] = "set_status"
    subject: Subject
    status: str | Improvised
    on: bool = True
    ticks: int | None = None
    source: str | None = None


class Win(Data):
    """Ends the fight in a side's favour. A cue with this command is a goal."""

    kind: Literal["win"] = "win"
    side: str
    text: Prose = ""


Deferrable = Add | Pause | Narrate | Redraw | SetStatus
Cued = Annotated[Deferrable | Win, Field(discriminator="kind")]


class SetCue(Data):
    kind: Literal["set_cue"] = "set_cue"
    when: Moment
    command: Cued


class DropCue(Data):
    kind: Literal["drop_cue"] = "drop_cue"
    number: int


Upshot = Literal["nothing", "gives_up", "moved", "wounded", "status"]


class Adjudicate(Data):
    """The GM's ruling on the attempt of this turn. With no `stat` the check is waived; with `against` it is a contest.

    If it works, the upshot falls on `who`, who is moved `to` a square or else driven back, and `text` is narrated.
    If not, `otherwise` is.
    """

    kind: Literal["adjudicate"] = "adjudicate"
    turn: int
    who: int
    stat: Stat | None = None
    against: Stat | None = None
    difficulty: int = 0
    upshot: Upshot = "nothing"
    to: Square | None = None
    squares: int = 1
    severity: Severity = "inhibited"
    grade: Literal[0, 1, 2] | None = None
    status: str | None = None
    ticks: int | None = None
    text: Prose = ""
    otherwise: Prose = ""
    door: int | None = None  # one that it leaves in `door_state`, if it works
    door_state: DoorState = "open"


Edit = GiveItem | GiveWound | ClearWound | SetCondition | SetResource | SetState | Place | HandOver | Hide
Ruling = Configure | Appoint | Reshape | Redraw | Unveil | Narrate | SetStatus
Command = Annotated[
    Start
    | LayOut
    | Add
    | Enrol
    | Begin
    | Play
    | Loot
    | Pause
    | Resume
    | End
    | Check
    | Remove
    | Skip
    | Undo
    | Ruling
    | Edit
    | SetCue
    | DropCue
    | Adjudicate
    | SetOrders
    | Write
    | Away
    | Remind
    | Expire,
    Field(discriminator="kind"),
]
