"""Views of the state: one combatant, everyone, the pinned tracker, and a hand."""

from collections import Counter
from collections.abc import Sequence

from bot.framework.messages import ids
from bot.framework.messages.post import MAX_DESCRIPTION, MAX_EMBED_TOTAL, Button, Embed, Post
from bot.framework.messages.text import clip, pages, plain
from bot.render.body import body_picture
from bot.render.buttons import TURN_BUTTON, desk_button, join_buttons, turn_is_open
from bot.render.describe import (
    HOW_TO_BEGIN,
    amount_text,
    condition_lines,
    gauge_lines,
    gauge_readings,
    health_word,
    how_to_join,
    level_text,
    short_name,
    shots_left,
    shots_lines,
    signed,
    stat_lines,
    state_notes,
    state_text,
    tallied,
    weapon_text,
    with_count,
    wound_lines,
    wound_text,
)
from bot.render.descriptions.belongings import held_lines
from bot.render.descriptions.goals import goal_lines
from bot.render.descriptions.prognosis import effort_lines, handicap_lines, prognosis_lines
from bot.render.descriptions.terrain import spot, terrain_effect_text
from bot.render.events.turns import round_name
from bot.render.layout import BLUE, GAP, cut, length, paged
from bot.render.map import (
    NO_REACH,
    ROLE_MARKS,
    SIDE_MARKS,
    ground_lines,
    labels,
    map_picture,
    part_lines,
    reach_lines,
    reach_of,
)
from rules.combat.cards import is_dud
from rules.combat.choosing.legality import check_card, has_effort_left
from rules.combat.equipment import shots
from rules.combat.wounds import injuries_on
from rules.content.definitions import Spell
from rules.flow.lineup import sides_of
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.session.session import Session
from rules.util.grid import square_name
from rules.util.numbers import floor
from rules.util.refusal import Refusal
from rules.util.terms import words

TRACKER_ROOM = MAX_EMBED_TOTAL - 200  # less its title
TRACKER_SQUARES = 120  # characters for where one kind of terrain lies; /map has it all
SEE_MAP = "… and more. See /map."
NOBODY_YET = "Nobody is here yet."


def status_pages(
    scene: Scene,
    who: Combatant,
    *,
    reveal: bool,
    side: str | None = None,
    advice: Sequence[str] = (),
    brief: bool = False,
) -> list[Embed]:
    """Show one combatant, and first what happens to them next. `side` and `advice` are the reader's own.

    If `brief`, the gauges take one line, and gear, goals and the picture are left out.
    """
    numbers = reveal or not who.hidden
    state = ", ".join([health_word(who), *state_notes(scene, who), *_injuries(scene, who, reveal=reveal)])
    lines = [f"{plain(who.side)} · {square_name(who.at)} · {state}"]
    if who.status != "fled" and (terrain := scene.ground.get(who.at)):
        lines.append(f"In **{plain(terrain.name.lower())}**: {terrain_effect_text(terrain)}")
    goals = _objectives(scene, side)
    objectives = [GAP, *goals] if goals else []
    if who.role == "object":
        damage = tallied(wound_text(scene, who, wound).capitalize() for wound in who.wounds)
        return paged(plain(who.name), lines + _section("Damage", damage) + objectives)
    ahead = [*prognosis_lines(scene, who, numbers=numbers), *effort_lines(scene, who), *advice]
    lines += ahead if brief else _above(ahead)
    if not brief:
        lines += gauge_lines(scene, who, numbers=numbers, full=True)
    elif readings := gauge_readings(
        scene, who, [name for name in who.resources if scene.used(who, name)], numbers=numbers
    ):
        lines[0] = " · ".join([lines[0], *readings])
    duds = [scene.pack.cards[name] for name in who.hand if is_dud(scene, name)]
    handicap = handicap_lines(scene, who) if numbers else []
    lines += _section("Conditions", handicap + condition_lines(scene, who, numbers=numbers) if who.present else [])
    lines += _section("Duds in hand", [f"**{plain(card.name)}**: {plain(card.text)}" for card in duds])
    lines += _section("Wounds", _wounds(scene, who, numbers))
    if brief:
        return paged(plain(who.name), lines)
    lines += _section("Stats and gear" if numbers else "Gear", _sheet(scene, who, numbers))
    embeds = paged(plain(who.name), lines + objectives)
    embeds[0].image = body_picture(scene, who, reveal=reveal)
    return embeds


def _injuries(scene: Scene, who: Combatant, *, reveal: bool) -> list[str]:
    """Say how near an object is to being destroyed, if the reader may know."""
    if who.role != "object" or not who.standing or (who.hidden and not reveal):
        return []
    return [f"{injuries_on(scene, who)} of {scene.breaks_at(who)} injuries"]


def _objectives(scene: Scene, side: str | None = None) -> list[str]:
    """Return a line for any ruling that play waits for, and one for each goal."""
    lines = goal_lines(scene, side)
    if attempt := scene.encounter.attempt:
        lines.insert(0, f"⚖️ Play is held for the GM's ruling on {short_name(scene.combatants[attempt.actor].name)}.")
    return lines


def _above(lines: list[str]) -> list[str]:
    return [*lines, GAP] if lines else []


def _section(heading: str, lines: list[str]) -> list[str]:
    return [GAP, f"__{heading}__", *lines] if lines else []


def _wounds(scene: Scene, who: Combatant, numbers: bool) -> list[str]:
    lines, body = wound_lines(scene, who, numbers=numbers), scene.body(who)
    levels = *body.senses.items(), ("grasp", body.grasp)
    if senses := [f"{sense} {floor(100 * level)}%" if numbers else sense for sense, level in levels if level < 1]:
        lines.append("Impaired: " + ", ".join(senses))
    return lines


def _sheet(scene: Scene, who: Combatant, numbers: bool) -> list[str]:
    pack, sheet, body = scene.pack, who.sheet, scene.body(who)
    lines = []
    if numbers:
        lines += stat_lines(sheet)
        lines.append(f"Speed {body.speed}" + (", left-handed" if sheet.dominant == "left" else ""))
    if body.weapon is None:
        lines.append("No working arm to attack with")
    else:
        weapon = weapon_text(body.weapon) if numbers else plain(body.weapon.name)
        lines.append(f"{weapon}, in the off hand" if body.off_hand else weapon)
    lines += shots_lines(scene, who, numbers=numbers)
    seen = shots.in_spares(scene, who) if numbers else [(name, None) for name in sheet.spare_weapons]
    if spares := [(pack.weapons[name], left) for name, left in seen]:
        names = (plain(each.name) + ("" if left is None else f" ({shots_left(each, left)})") for each, left in spares)
        lines.append("Spare: " + ", ".join(tallied(names)))
    if sheet.shield:
        use = f" (guard {body.shield_guard})" if body.shield_guard else " (gives no guard now)"
        lines.append(plain(pack.shields[sheet.shield].name) + (use if numbers else ""))
    if sheet.armour:
        suit = plain(pack.armour[sheet.armour].name) if isinstance(sheet.armour, str) else "Armour"
        pieces = ((place, pack.armour_at(sheet, place).value) for place in scene.plan(who).locations)
        values = ", ".join(f"{words(place)} {value}" for place, value in pieces if value)
        lines.append(f"{suit} ({values})" if numbers and values else suit)
    if who.kit and numbers:
        lines.append("Kit: " + ", ".join(tallied(plain(pack.items[item].name) for item in who.kit)))
    if numbers:
        lines += held_lines(pack, who.belongings, who.borrowed)
    if who.elite and numbers:
        lines.append(f"Elite of rank {who.elite}: {who.might} turns running, and 1/{who.might} of all pain and trauma")
    if who.fate and numbers:
        lines.append(f"Fate {who.fate}")
    if who.braced:
        lines.append(f"On guard: {signed(who.braced)} against the next attack" if numbers else "On guard")
    return lines


def _heading(scene: Scene) -> str:
    encounter = scene.encounter
    stage = {"setup": "Setting up", "running": round_name(encounter.round), "ended": "Over"}[encounter.phase]
    return f"{plain(encounter.title)} · {stage}{' · Paused' if encounter.paused else ''}"


def _roster_lines(scene: Scene, *, reveal: bool, brief: bool = False, mapped: bool = False) -> list[str]:
    """Return a line for each combatant, and a legend. `mapped` adds the labels of their tokens on the map."""
    encounter = scene.encounter
    tags = {who: f"`{label}` " for who, label in labels(scene).items()} if mapped else {}
    sides = {side: SIDE_MARKS[index % len(SIDE_MARKS)] for index, side in enumerate(sides_of(scene))}
    marks = {who.id: ROLE_MARKS[who.role] if who.role else sides[who.side] for who in encounter.roster}
    places = {who: place for place, who in enumerate(encounter.order)}
    roster = sorted(encounter.roster, key=lambda who: (not who.present, places.get(who.id, len(places))))
    if not roster:
        return [f"{NOBODY_YET} {how_to_join(scene)} **Add foes** is on the GM's desk."]
    lines = []
    for who in roster:
        name = short_name(who.name) if brief else plain(who.name)
        name = f"▶ **{name}**" if encounter.turn_of(who) else name if who.standing else f"~~{name}~~"
        if brief:
            notes = [health_word(who), *state_notes(scene, who), *(["bleeding"] if scene.bleeding(who) else [])]
        else:
            notes = [plain(state_text(scene, who))]
        if encounter.phase == "running" and has_effort_left(scene, who):
            notes.append("effort left")
        state = ", ".join(notes + _injuries(scene, who, reveal=reveal))
        if not brief and who.standing and (reveal or not who.hidden):
            for key, value in who.resources.items():
                if scene.used(who, key):
                    resource = scene.pack.resources[key]
                    state += f" · {plain(resource.name.lower())} {level_text(resource, value)}"
        where = plain(spot(scene, who.at)) if who.status != "fled" else square_name(who.at)
        lines.append(f"{marks[who.id]} {tags.get(who.id, '')}{name} at {where} · {state}")
    legend = list(dict.fromkeys(f"{marks[who.id]} {who.role or short_name(who.side)}" for who in encounter.roster))
    return [*lines, GAP, " · ".join([*legend, "▶ to act"] if encounter.turns else legend)]


def overview_pages(scene: Scene, *, reveal: bool, side: str | None = None) -> list[Embed]:
    return paged(_heading(scene), _above(_objectives(scene, side)) + _roster_lines(scene, reveal=reveal))


def map_pages(scene: Scene, who: Combatant | None, *, whole: bool = False) -> list[Embed]:
    """Return the map and its key. With `who` it shows where they can go, which only those who run them may see."""
    reach = reach_of(scene, who) if who else NO_REACH
    picture = map_picture(scene, reach, who, whole=whole)
    lines = _above(_objectives(scene, who.side if who and not who.role else None))
    lines += [*_roster_lines(scene, reveal=False, brief=True, mapped=True), *ground_lines(scene), *part_lines(picture)]
    embeds = paged(_heading(scene), lines + (reach_lines(scene, who, reach) if who else []))
    for embed in embeds:
        embed.image = picture
    return embeds


def whole_map_button(encounter: int, who: int | None = None) -> Button:
    return Button(label="Whole map", id=ids.id_of(ids.WholeMap(encounter, who, 0)))


def gm_overview(scene: Scene, room: int) -> Embed:
    """Show the map, and everyone with their numbers, hidden or not, in about `room` characters."""
    objectives = _above(cut(_objectives(scene), room // 4, SEE_MAP))
    picture = map_picture(scene)
    ground = cut(ground_lines(scene, TRACKER_SQUARES), room // 4, SEE_MAP) + part_lines(picture)
    roster = _roster_lines(scene, reveal=True, mapped=True) if scene.encounter.roster else [NOBODY_YET]
    lines = objectives + cut(roster, room - length(objectives + ground), "… and more, in the list below.") + ground
    return Embed(title=_heading(scene), description="\n".join(lines), colour=BLUE, image=picture)


def tracker_post(session: Session, *, pictures: bool = True) -> Post:
    scene = session.scene
    advice = [how_to_join(scene), HOW_TO_BEGIN, GAP] if scene.encounter.phase == "setup" else []
    objectives = _above(cut(_objectives(scene), TRACKER_ROOM // 3, SEE_MAP))
    ground = cut(ground_lines(scene, TRACKER_SQUARES), TRACKER_ROOM // 4, SEE_MAP)
    picture = map_picture(scene) if pictures else None
    ground += part_lines(picture) if picture else []
    room = TRACKER_ROOM - length(advice + objectives + ground)
    roster = _roster_lines(scene, reveal=False, mapped=True)
    if not scene.encounter.roster and advice:
        roster = [NOBODY_YET]
    elif length(roster) > room:
        roster = cut(_roster_lines(scene, reveal=False, brief=True, mapped=True), room, SEE_MAP)
    lines = advice + objectives + roster + ground
    embeds = [Embed(description=text, colour=BLUE) for text in pages(lines, MAX_DESCRIPTION)]
    embeds[0].title = _heading(scene)
    embeds[-1].image = picture
    buttons = [TURN_BUTTON] if turn_is_open(scene.encounter) else join_buttons(session)
    if scene.encounter.phase != "ended":
        buttons += [whole_map_button(session.id)] if picture and picture.part else []
        buttons.append(desk_button(session.id))
    return Post(embeds=embeds, rows=[buttons] if buttons else [])


def hand_embed(scene: Scene, who: Combatant) -> Embed:
    """Show a combatant's cards, spells and kit. Only their player and the GM may see it."""
    for text_limit in (None, 60):
        lines = [_card(scene, who, name, count, text_limit) for name, count in Counter(who.hand).items()]
        lines = lines or ["No cards in hand."]
        if who.sheet.spells:
            lines += ["__Spells__", *(_card(scene, who, name, 1, text_limit) for name in who.sheet.spells)]
        if who.kit:
            lines += ["__Kit__", *(_card(scene, who, name, n, text_limit) for name, n in Counter(who.kit).items())]
        if length(lines) <= MAX_DESCRIPTION:
            break
    return Embed(
        title=f"{plain(who.name)}'s hand",
        description="\n".join(cut(lines, MAX_DESCRIPTION, "… and more, which /play-card and /cast list.")),
        footer=f"{len(who.draw)} to draw, {len(who.discards)} discarded. Play a card with /play-card.",
        colour=BLUE,
    )


def _card(scene: Scene, who: Combatant, name: str, count: int, text_limit: int | None) -> str:
    card = scene.pack.playable[name]
    tags = [words(tag) for tag in card.tags]
    if isinstance(card, Spell):
        if card.difficulty:
            tags.append(f"{signed(card.difficulty)} to cast")
        if card.strain:
            tags.append(f"strain {amount_text(scene.pack.resources['trauma'], card.strain)}")
    heading = with_count(f"**{plain(card.name)}**", count)
    lines = [f"{heading} · {', '.join(tags)}" if tags else heading]
    if card.text:
        lines.append(plain(clip(card.text, text_limit or len(card.text))))
    try:
        check_card(scene, who, name)
    except Refusal as refusal:
        lines.append(f"🚫 {plain(clip(refusal.reason, text_limit or len(refusal.reason)))}")
    return "\n".join(lines)
