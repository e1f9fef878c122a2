"""Text for what a GM does: edits, undos, goals and cues."""

from typing import Literal, assert_never

from bot.framework.messages.text import clip, plain
from bot.render.describe import (
    condition_effects,
    counted,
    in_turns,
    level_text,
    member_name,
    signed,
    wound_spot,
    wound_text,
)
from bot.render.descriptions.belongings import thing_phrase
from bot.render.descriptions.goals import goal_text
from bot.render.descriptions.settings import settings_line
from bot.render.events.places import where_phrase
from bot.render.events.states import no_longer_phrase, state
from bot.render.events.view import EventText, EventView
from bot.render.wording import WORDING, ground_name, line, spot
from rules.content.definitions import Improvised
from rules.content.preset import PlannedDoor
from rules.flow.turns import run_by_person
from rules.model import commands
from rules.model import events as ev
from rules.model.scene import Scene
from rules.util.door_names import door_name, parse_door
from rules.util.grid import square_name
from rules.util.terms import Severity, words

WOUND_KINDS: dict[str, tuple[Severity, Literal[0, 1, 2] | None]] = {
    "flesh wound": ("minor", None),
    "injury": ("inhibited", None),
    "injury, minor effect": ("inhibited", 0),
    "injury, moderate effect": ("inhibited", 1),
    "injury, severe effect": ("disabled", 2),
    "critical": ("broken", None),
    "severed": ("missing", None),
}
MOST_SQUARES = 80  # characters
MOST_DOORS = 6
REMOVALS = {"walls": "no more rooms or doors", "picture": "no picture", "both": "no more rooms, doors or picture"}
DOOR_CHANGES = {  # for a door with a number, and for the side between two squares
    "open": ("opens", "an open door"),
    "shut": ("is shut and unlocked", "a shut door"),
    "locked": ("is locked", "a locked door"),
    "wall": ("is walled up", "a wall"),
    "gap": ("gives way to a gap", "a gap"),
}

Event = ev.Edited | ev.Undone | ev.GoalChanged | ev.CueFailed


def text(view: EventView, event: Event) -> EventText:
    match event:
        case ev.Edited(edit):
            return EventText(phrase=_edit(view, event), speech=edit.text if isinstance(edit, commands.Narrate) else "")
        case ev.Undone():
            return EventText(phrase=_undo(view, event))
        case ev.GoalChanged(when, goal, dropped):
            key = "goal_dropped" if dropped else "goal_set"
            return EventText(phrase=line(key, goal=goal_text(view.scene, when, goal)))
        case ev.CueFailed():
            return EventText(phrase=line("cue_failed"))
        case _:
            assert_never(event)


def _edit(view: EventView, event: ev.Edited) -> str:
    scene, edit = view.scene, event.edit
    match edit:
        case commands.Narrate():
            return ""
        case commands.Configure():
            return f"The GM changes the settings: {settings_line(edit.settings)}."
        case commands.Appoint():
            return "The encounter has a new GM." if edit.gm else "The encounter has one GM fewer."
        case commands.Reshape():
            return f"The GM redraws the map: {edit.width} by {edit.height}, with {counted(len(edit.walls), 'wall')}."
        case commands.Redraw() if event.unbidden:
            return _map_story(scene, edit)
        case commands.Redraw():
            return f"The GM redraws the map: {redrawing_text(scene, edit)}."
        case commands.Unveil():
            return "The encounter is open."
        case commands.GiveWound() if event.unbidden:
            who = scene.combatants[edit.who]
            return line("is_wounded", name=plain(who.name), spot=spot(scene, who, edit.location, edit.part))
        case _ if event.unbidden:
            return ""  # a cue or a ruling made it, and the events that follow show what changed
        case commands.SetStatus():
            name = (
                line("whole_side", side=plain(edit.subject.name)) if edit.subject.is_side else plain(edit.subject.name)
            )
            return f"The GM {_status_change(scene, edit.status, name, edit.ticks, on=edit.on)}."
        case _:
            return f"The GM {_combatant_edit(view, edit, event)}."


def _map_story(scene: Scene, edit: commands.Redraw) -> str:
    """Tell what a cue or a ruling does to the map, as it would be seen there. How hard a lock is cannot be seen."""
    told = [line("now_bare", where=where_phrase(edit.clear))] if edit.clear else []
    for kind, at in edit.terrain.items():
        terrain = plain(ground_name(scene.pack.terrain[kind].name))
        told += [line("now_covers", terrain=terrain, where=where_phrase(at))] if at else []
    told += [line("now_walled", where=where_phrase(edit.rooms))] if edit.rooms else []
    changed = [door for door in edit.doors if door.state or not isinstance(parse_door(door.at), int)]
    told += map(_door_story, changed[:MOST_DOORS])
    others = [door.model_copy(update={"difficulty": None}) for door in changed[MOST_DOORS:]]
    if rest := redrawing_text(
        scene, edit.model_copy(update={"clear": "", "terrain": {}, "rooms": "", "doors": others})
    ):
        told.append(line("map_changes", changes=rest))
    return " ".join(told)


def _door_story(door: PlannedDoor) -> str:
    name = parse_door(door.at)
    by_number, by_place = WORDING.doors[door.state or "shut"]
    if isinstance(name, int):
        return by_number.format(door=name)
    first, last = map(square_name, name)
    return by_place.format(door=line("between", first=first, last=last))


def redrawing_text(scene: Scene, edit: commands.Redraw) -> str:
    if edit.width and edit.height:
        size = [f"{edit.width} by {edit.height}"]
    else:
        size = [f"{count} {what}" for count, what in ((edit.width, "columns"), (edit.height, "rows")) if count]
    laid = {"bare ground": edit.clear} | {
        scene.pack.terrain[kind].name.lower(): at for kind, at in edit.terrain.items()
    }
    muster = [f"the party musters at {square_name(edit.muster)}"] if edit.muster else []
    changes = [
        *size,
        "a new picture" if edit.art else "",
        f"walls and {counted(len(edit.plan.doors), 'door')}" if edit.plan and edit.plan.thin_walls else "",
        REMOVALS[edit.remove] if edit.remove else "",
        *(f"{plain(name)} at {clip(at, MOST_SQUARES)}" for name, at in laid.items() if at),
        f"walls round {plain(clip(edit.rooms, MOST_SQUARES))}" if edit.rooms else "",
        *map(_door_change, edit.doors[:MOST_DOORS]),
        counted(len(edit.doors) - MOST_DOORS, "more door") if edit.doors[MOST_DOORS:] else "",
        *muster,
    ]
    return "; ".join(filter(None, changes))


def _door_change(door: PlannedDoor) -> str:
    name = parse_door(door.at)
    if isinstance(name, int):
        text = f"door {name} {DOOR_CHANGES[door.state][0]}" if door.state else f"door {name}"
    else:
        text = f"{DOOR_CHANGES[door.state][1] if door.state else 'a door'} at {door_name(name)}"
    return text if door.difficulty is None else f"{text}, at difficulty {signed(door.difficulty)}"


def status_name(scene: Scene, status: str | Improvised) -> str:
    if isinstance(status, str):
        return plain(scene.pack.conditions[status].name)
    return f"{plain(status.name)} ({condition_effects(scene.pack, status.condition)})"


def _status_change(scene: Scene, status: str | Improvised, name: str, ticks: int | None, *, on: bool) -> str:
    called = scene.pack.conditions[status].name if isinstance(status, str) else status.name
    if not on:
        return f"rules that {name} {no_longer_phrase(called)}"
    length = f" for {in_turns(scene.pack, ticks)}" if ticks else ""
    effects = "" if isinstance(status, str) else f" ({condition_effects(scene.pack, status.condition)})"
    return f"rules that {name} is {state(called)}{length}{effects}"


def _undo(view: EventView, event: ev.Undone) -> str:
    def name(who: int | None) -> str:
        # A later undo may have removed them.
        return view.name(who if who is not None and who < len(view.combatants) else None)

    what, by = "the last step", ""
    if deed := event.deed:
        card = plain(view.pack.playable[deed.card].name) if deed.card in view.pack.playable else "action"
        what = WORDING.steps[deed.command].format(who=name(deed.who), card=card, added=plain(deed.added))
        if deed.other is not None:
            what += f" on {name(deed.other)}"
        by = f", by {member_name(view.scene, deed.user)}" if deed.user else ""
    notes = [line("private_again" if event.private_again else "fresh_dice")]
    if event.words_kept:
        notes.append(line("words_kept"))
    if event.sparring:
        notes.append(line("spared", names=", ".join(map(name, event.sparring))))
    return f"↩️ **The GM undoes {what}**{by}. {' '.join(notes)}"


def _combatant_edit(view: EventView, edit: commands.Edit, event: ev.Edited) -> str:
    """Return what the GM does to one combatant, to follow "The GM"."""
    scene, who = view.scene, view.combatants[edit.who]
    name, numbers = plain(who.name), view.shows_numbers(edit.who)
    match edit:
        case commands.GiveWound():
            # Only the wound that follows knows whether a severed part took its limb with it.
            given = (each for each in view.events if isinstance(each, ev.WoundTaken) and each.who == edit.who)
            wound = next(given, None)
            place = wound_spot(scene, who, wound) if wound else spot(scene, who, edit.location, edit.part)
            return f"wounds {name}'s {place}"
        case commands.ClearWound():
            if len(event.cleared) == 1:
                return f"clears a wound of {name}'s ({wound_text(scene, who, event.cleared[0])})"
            return f"clears {counted(len(event.cleared), 'wound')} on {name}"
        case commands.SetCondition():
            made_up = scene.encounter.improvised.get(edit.condition) if numbers and edit.on else None
            return _status_change(scene, made_up or edit.condition, name, edit.ticks if numbers else None, on=edit.on)
        case commands.SetResource():
            table = scene.pack.resources[edit.resource]
            level = f" to {level_text(table, edit.value)}" if numbers else ""
            return f"sets {name}'s {plain(table.name.lower())}{level}"
        case commands.SetState():
            return f"rules that {name} {'has' if edit.state in ('fled', 'surrendered') else 'is'} {words(edit.state)}"
        case commands.Place():
            where = [f"on {square_name(edit.at)}" if edit.at else "", f"with {plain(edit.side)}" if edit.side else ""]
            if edit.initiative is not None:
                where.append(f"at initiative {edit.initiative}" if numbers else "at a new place in the order")
            return f"puts {name} {', '.join(filter(None, where))}"
        case commands.HandOver():
            if edit.owner in scene.encounter.gms and edit.owner != who.keeper:
                return f"takes charge of {name}"
            if edit.owner:
                to = "their own player" if edit.owner == who.keeper else member_name(scene, edit.owner)
                return f"hands {name} to {to}, who is called to their turns"
            return f"takes charge of {name}" if run_by_person(scene, who) else f"leaves {name} to their tactics"
        case commands.GiveItem():
            items = plain(thing_phrase(scene.pack, edit.thing, abs(edit.count)))
            if edit.count < 0:
                return f"takes {items} from {name}"
            lasts = "" if who.npc else ", to keep" if edit.kept else line("not_kept")
            return f"gives {items}{' (a keepsake)' if edit.sort == 'keepsake' else ''} to {name}{lasts}"
        case commands.Hide():
            return f"{'hides' if edit.hidden else 'reveals'} {name}'s numbers"
        case _:
            assert_never(edit)
