"""What the desk offers. Each action names a slash command, and the fields that fill in its options.

A field takes its look from its option: a list of the choices or suggestions, a member, a file, or else a text box.
A form has room for five, and a field with `or_typed` counts twice.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from bot.render.descriptions.settings import DAYS
from rules.model.state import Combatant, Encounter

Page = Literal["", "map", "cues", "combatant"]


@dataclass(frozen=True)
class Field:
    option: str
    label: str
    hint: str = ""
    required: bool = False  # even though the command can do without it
    or_typed: bool = False  # a text box follows the list, for what the list lacks
    as_text: bool = False  # a text box, although the option has suggestions
    choices: Mapping[str, str] = field(default_factory=dict)  # values by their labels, in place of the option's own


@dataclass(frozen=True)
class Box:
    """A checkbox, whose label has no comma. It gives an option the value `on`, or else any value `off`."""

    label: str
    option: str
    on: str | bool = True
    off: str | bool | None = None


@dataclass(frozen=True)
class Action:
    label: str
    command: str
    fields: tuple[Field, ...] = ()
    boxes: tuple[Box, ...] = ()  # together they are the form's last field
    page: Page = ""
    offered: Callable[[Encounter], bool] = lambda encounter: encounter.phase != "ended"
    suits: Callable[[Combatant], bool] = lambda _: True
    fixed: Mapping[str, object] = field(default_factory=dict)  # options that are always given
    current: Callable[[Encounter], Mapping[str, object]] = lambda _: {}  # the values that its form opens with
    question: str = ""  # asked first
    as_seen: bool = False  # refused if the fight has moved on since its button was drawn
    apart: bool = False  # answers in a message of its own
    style: Literal["primary", "secondary", "success", "danger"] = "secondary"


def _setting_up(encounter: Encounter) -> bool:
    return encounter.phase == "setup"


def _playing(encounter: Encounter) -> bool:
    return encounter.phase == "running" and not encounter.paused


def _deadlines(encounter: Encounter) -> dict[str, object]:
    settings = encounter.settings
    return {
        "deadline": f"{settings.deadline_hours:g}h" if settings.deadline_hours else "off",
        "reminder": f"{settings.reminder_hours:g}h" if settings.reminder_hours else "off",
        "days_off": ", ".join(DAYS[day] for day in settings.days_off) or "none",
        "time_zone": settings.time_zone,
    }


MOMENTS = "round 3 · every round · Party reaches H4 · Bo is down · Door 1 opens · 2 rounds after Bo is alerted"
WHEN = Field("when", "When", MOMENTS, required=True, as_text=True)
WORDS = Field("text", "What happens")
FOES = (
    Field("creature", "Creature", or_typed=True),
    Field("count", "How many", "1 if left empty"),
    Field("at", "Where", "A square such as C4, or leave it to me"),
)
KINDS_OF_FOE = (
    Box("Hide its numbers", "hidden"),
    Box("On the party's side", "side", "Party"),
    Box("A bystander such as a hostage", "role", "bystander"),
    Box("An object such as a cart", "role", "object"),
)
GROUND = (Field("terrain", "Terrain"), Field("squares", "On which squares", "Such as C4 G1:H4"))
SIZE = (Field("width", "Map's width", "Only to change it"), Field("height", "Map's height", "Only to change it"))
MUSTER = Field("muster", "Where the party appears", "A square such as B5, for those who have yet to join")
UPLOAD = (
    Field("file", "A picture, or a Universal VTT export", "PNG, JPEG, WebP, .dd2vtt, .df2vtt or .uvtt", required=True),
    Field("width", "Squares across", "For a picture, unless its name says so, as in tavern 22x16.jpg"),
    Field("squares", "Which part", "Only to use a part of it, such as A1:Z30"),
    MUSTER,
)
ROOM = Field("room", "Put walls round", "A block of squares, such as C3:F7")
DOOR = Field("door", "Door", "Between two squares, such as F5-G5, or a door's number", as_text=True)
LOCK = (
    Field("state", "The door is", "Shut, if it is new. A gap is an opening with no door"),
    Field("difficulty", "Difficulty of forcing or picking it", "Above 0 is easier, below 0 is harder"),
)
_REMOVALS = {"All rooms and doors": "walls", "The picture": "picture", "Both": "both"}
GOAL = (
    Field("side", "Who wins"),
    replace(WHEN, hint="survive 5 rounds · Bo is down · Party reaches H4 · all Party reach A1:A10 · Door 1 opens"),
    Field("text", "In your own words", "Such as: Hold the bridge. The players see this"),
)
_TURNS = {f"{turns} turn{'s' if turns > 1 else ''}": str(2 * turns) for turns in (1, 2, 3, 4, 5, 10)}
STATUS = (
    Field("status", "Status", or_typed=True),
    Field("ticks", "For how long", "Until it is removed, if left empty", choices=_TURNS),
)
MADE_UP = Field("hit", "Modifier to hit", "Only for a status that you make up, such as -10")
_ORDERS = {"One at a time": "strict", "Neighbouring players in any order": "blocks", "A whole side at once": "sides"}
RULES = (
    Field("order", "Turn order", choices=_ORDERS),
    Field("fate", "Fate", "Grave wounds that each player's character is spared"),
)
SWITCHES = (
    Box("I run the NPCs myself", "npcs", "manual", "auto"),
    Box("Show the arithmetic in the channel", "detail", "full", "story"),
    Box("Blows can kill and maim", "lethal", off=False),
    Box("Hold for me after each round", "hold_round_end", off=False),
    Box("Hold before a player's character dies", "hold_death", off=False),
    Box("Hold before the fight closes", "hold_fight_end", off=False),
    Box("Hold for my ruling on every /act", "hold_act", off=False),
)
TIMES = (
    Field("deadline", "Deadline for a turn", "Such as 24h or 2d, or off", as_text=True),
    Field("reminder", "Reminder before it", "Such as 4h, or off", as_text=True),
    Field("days_off", "Days off", "Such as weekends, or none", as_text=True),
    Field("time_zone", "Time zone", "Such as Berlin or UTC+2", as_text=True),
)
WOUND = (Field("where", "Where", or_typed=True), Field("kind", "How bad", "An injury, if left empty"))
LEVEL = (Field("resource", "What"), Field("value", "To how much", "Such as 40% or 3.5L; +1L adds, and -10% takes away"))
PLACE = (
    Field("at", "Square", "Such as C4"),
    Field("side", "Side", or_typed=True),
    Field("initiative", "Initiative", "Only to move them in the order"),
)
GIFT = (Field("item", "What", or_typed=True), Field("count", "How many", "1 if left empty; -1 takes one away"))
NEW_OWNER = Field("to", "Who runs them", "You, if left empty")

# The keys are in posted buttons, so they stay as they are.
ACTIONS = {
    "add": Action("Add foes", "encounter add", FOES, KINDS_OF_FOE, style="primary"),
    "terrain": Action("Terrain", "gm map", (*GROUND, *SIZE, MUSTER)),
    "goal": Action("Goal", "gm goal", GOAL),
    "narrate": Action("Narrate", "gm narrate", (WORDS,)),
    "settings": Action("Settings", "encounter settings", RULES, SWITCHES, current=lambda now: dict(now.settings)),
    "deadlines": Action("Deadlines", "encounter settings", TIMES, current=_deadlines),
    "simulate": Action("How dangerous is it?", "encounter simulate", offered=_setting_up, apart=True),
    "save": Action(
        "Save",
        "encounter save",
        (Field("name", "Save it as", "Its title, if left empty"),),
        offered=lambda now: now.phase != "running",
    ),
    "open": Action("Open to players", "encounter open", offered=lambda now: now.private and _setting_up(now)),
    "begin": Action(
        "Begin",
        "encounter begin",
        (Field("ambush", "Ambush by", "Leave it empty for a fair start. An ambusher gets a turn before round 1"),),
        offered=_setting_up,
        style="success",
    ),
    "pause": Action("Pause", "encounter pause", offered=_playing),
    "resume": Action("Resume", "encounter resume", offered=lambda now: bool(now.paused), style="success"),
    "skip": Action(
        "Skip",
        "encounter skip",
        (Field("who", "Whose turn", "All open turns, if left empty"),),
        offered=lambda now: _playing(now) and bool(now.turns),
        as_seen=True,
    ),
    "undo": Action("Undo", "encounter undo", offered=lambda _: True, as_seen=True),
    "end": Action("End", "encounter end", question="End **{name}** now?", style="danger"),
    "map_upload": Action("Upload", "gm map", UPLOAD, page="map", style="primary"),
    "map_room": Action("Room", "gm map", (replace(ROOM, required=True), DOOR, *LOCK), page="map"),
    "map_door": Action("Door", "gm map", (replace(DOOR, required=True), *LOCK), page="map"),
    "map_muster": Action("Muster", "gm map", (replace(MUSTER, required=True),), page="map"),
    "map_remove": Action(
        "Take away", "gm map", (Field("remove", "What", required=True, choices=_REMOVALS),), page="map"
    ),
    "cue_add": Action("Wave", "encounter add", (WHEN, *FOES), page="cues"),
    "cue_narrate": Action("Narration", "gm narrate", (WHEN, WORDS), page="cues"),
    "cue_map": Action("Map change", "gm map", (WHEN, *GROUND, *SIZE), page="cues"),
    "cue_door": Action("Door or room", "gm map", (WHEN, DOOR, *LOCK, ROOM), page="cues"),
    "cue_status": Action(
        "Status", "gm status", (WHEN, Field("who", "On whom", "A combatant or a side"), *STATUS), page="cues"
    ),
    "cue_pause": Action("Pause", "encounter pause", (WHEN,), page="cues"),
    "wound": Action("Wound", "gm wound", WOUND, page="combatant"),
    "heal": Action(
        "Heal",
        "gm heal",
        (Field("wound", "Wound", "One of them, or all"),),
        page="combatant",
        suits=lambda who: bool(who.wounds),
    ),
    "set": Action("Set", "gm set", LEVEL, page="combatant"),
    "status": Action(
        "Status", "gm status", (*STATUS, MADE_UP), (Box("Take it off instead", "clear"),), page="combatant"
    ),
    "state": Action("Up or down", "gm state", (Field("state", "They are now"),), page="combatant"),
    "place": Action("Place", "gm place", PLACE, page="combatant"),
    "give": Action("Give", "gm give", GIFT, page="combatant"),
    "hide": Action("Hide", "gm hide", page="combatant", suits=lambda who: who.npc and not who.hidden),
    "reveal": Action("Reveal", "gm hide", page="combatant", suits=lambda who: who.hidden, fixed={"hidden": False}),
    "hand_over": Action(
        "Hand over", "gm hand-over", (NEW_OWNER,), (Box("Let an NPC fight by itself", "tactics"),), page="combatant"
    ),
    "remove": Action(
        "Remove",
        "encounter remove",
        page="combatant",
        question="Take **{name}** out of the encounter?",
        as_seen=True,
        style="danger",
    ),
}
