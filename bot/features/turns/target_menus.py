"""Choosing whom a card is played on, where it is aimed, or how to get within its reach."""

from collections.abc import Iterable

from bot.features.turns.menu_page import BUTTONS_A_ROW, Contents, TurnPage
from bot.features.turns.move_menus import toward_option
from bot.framework.messages import ids
from bot.framework.messages.codecs import SUBDUE, encode_play, encode_prepared
from bot.framework.messages.ids import MAX_ID
from bot.framework.messages.post import MAX_OPTION_TEXT, MAX_OPTIONS, Button, Option
from bot.framework.messages.text import plain
from bot.render.describe import state_text
from bot.render.descriptions.aims import purpose_text
from bot.render.descriptions.doors import past_door_label
from bot.render.descriptions.offers import caught, closing_label, cut_off, no_clear_shot, noted, relation_tag, risk
from bot.render.descriptions.terrain import spot, underfoot
from bot.render.wording import MENU_WORDS
from rules.combat.aim_names import exact_names
from rules.combat.choosing import choices
from rules.combat.choosing.intent import is_harmful
from rules.combat.choosing.legality import Prepared, legal
from rules.combat.choosing.targets import is_for_helping
from rules.combat.goals import is_fair_game, marked_by
from rules.combat.map import doors
from rules.model.commands import MOVE, Play
from rules.model.state import Combatant
from rules.odds.aims import AimGuide
from rules.util.grid import distance

QUICK_TARGETS = 4
AIM_BUTTONS = 3 * BUTTONS_A_ROW


def target_contents(page: TurnPage, card: str, text: str) -> Contents:
    """Offer the likeliest targets on buttons, and the rest in a menu. `text` says what the card does."""
    scene, who = page.scene, page.who
    suited = choices.candidates(scene, who, card)
    if not is_harmful(scene, scene.pack.playable[card]):
        suited = choices.by_urgency(scene, suited)
    plays = choices.plays_on(scene, who, card, suited)
    options = {target.id: _option(page, target, prepared) for target, prepared in plays}
    marked = marked_by(scene, who.side) if scene.pack.playable[card].target == "enemy" else []
    likely = sorted((each for each in suited if _is_likely(page, card, each)), key=lambda each: each not in marked)
    quick = [each for each in likely if each.id in options][:QUICK_TARGETS]
    far = [
        (each, ways)
        for each in likely
        if each.id not in options and (ways := choices.closing_in(scene, who, card, each))
    ]
    closing = [toward_option(page, closing_label(scene, card, each, ways[0]), each, ways[0]) for each, ways in far]

    if likely and not quick:
        contents = _out_of_reach(page, card, *(far[0] if far else (likely[0], [])))
        others = "an ally, a bystander, an object" if any(each.role for each, _ in plays) else "an ally"
        contents.menus = page.menus(ids.Do, "c", MENU_WORDS["closing"], closing[1:])  # the first is on a button
        contents.menus += page.menus(ids.Do, "t", f"Or turn on {others} or the fallen…", [*options.values()])
        return contents

    contents = Contents([text])
    if not likely and scene.pack.playable[card].target == "enemy":
        contents.lines.append("No foe is standing.")
    for each in quick:
        label = options[each.id].label
        contents.lines.append(f"**{plain(label)}:** {plain(options[each.id].description)}")
        contents.shortcuts.append(Button(label=label, id=page.play_id(encode_play(card, each)), style="primary"))
        _offer_best_aim(page, card, each, contents)
        if each is quick[0]:
            contents.lines += _threat_lines(page, card, each)
    more = [options[each.id] for each in likely if each.id in options][len(quick) :]
    unlikely = [options[each.id] for each, _ in plays if not _is_likely(page, card, each)]
    placeholder = "closing" if not (more or unlikely) else "other_targets_or_closing" if closing else "other_targets"
    contents.menus = page.menus(ids.Do, "t", MENU_WORDS[placeholder], [*more, *closing, *unlikely])
    if scene.pack.playable[card].attack and choices.can_play(scene, who, card, aimed=True):
        aims = _aim_options(page, card, quick, options.values())
        contents.menus += page.menus(ids.Aim, "a", MENU_WORDS["other_aims"], aims)
    if scene.pack.playable[card].attack and scene.encounter.settings.lethal:
        contents.menus += page.menus(ids.Do, "s", MENU_WORDS["subdue"], _subduing(page, card, quick))
    return contents


def _subduing(page: TurnPage, card: str, targets: list[Combatant]) -> list[Option]:
    return [
        Option(
            label=each.name,
            value=encode_play(card, each, SUBDUE),
            description=page.outlook(each).text(card, subdue=True),
        )
        for each in targets
        if each.role != "object" and legal(page.scene, Play(actor=page.who.id, card=card, target=each.id, subdue=True))
    ]


def _offer_best_aim(page: TurnPage, card: str, target: Combatant, contents: Contents) -> None:
    outlook = page.outlook(target)
    aim = outlook.best_aim(card)
    if aim is None or not legal(page.scene, Play(actor=page.who.id, card=card, target=target.id, aim=aim)):
        return
    name = outlook.aim_name(aim)
    contents.lines.append(plain(MENU_WORDS["best_aim"].format(part=name, odds=outlook.text(card, aim))))
    if len(aiming := page.play_id(encode_play(card, target, aim))) <= MAX_ID:  # or else it is among the other aims
        contents.aims.append(
            Button(label=MENU_WORDS["best_aim_button"].format(target=target.name, part=name), id=aiming)
        )


def _purposeful_aims(page: TurnPage, card: str, target: Combatant) -> list[str]:
    """Return the aims to offer at once, for the likeliest target. Rules with no aiming at parts have none."""
    outlook = page.outlook(target)
    if (guide := outlook.guide(card)) is None or page.scene.numbers.aimed_part is None:
        return []
    found = [aim for aim in guide.shortlist if guide.purposes(aim) and outlook.can_hit(card, aim)]
    return sorted(found, key=lambda aim: not _threatens(guide, aim))


def _threatens(guide: AimGuide | None, aim: str) -> bool:
    return guide is not None and any(purpose.threat for purpose in guide.purposes(aim))


def _threat_lines(page: TurnPage, card: str, target: Combatant) -> list[str]:
    """Name the aims that do what no unaimed blow is likely to, so that the choice is seen without opening a menu."""
    outlook = page.outlook(target)
    aims = [aim for aim in _purposeful_aims(page, card, target) if _threatens(outlook.guide(card), aim)]
    return [f"↳ {plain(outlook.aim_label(card, aim))}" for aim in aims]


def _aim_options(page: TurnPage, card: str, quick: list[Combatant], targets: Iterable[Option]) -> list[Option]:
    """Offer the likeliest target's aims, which strike at once, and then the targets, which each open all of theirs."""
    options = []
    for first in quick[:1]:
        outlook, whose = page.outlook(first), f"{first.name} · " if len(quick) > 1 else ""
        options = [
            Option(
                label=whose + outlook.aim_label(card, aim),
                value=encode_play(card, first, aim),
                description=outlook.text(card, aim),
            )
            for aim in _purposeful_aims(page, card, first)
        ]
    note = MENU_WORDS["all_aims"] if options else ""
    return _fitting(options) + [Option(label=each.label, value=each.value, description=note) for each in targets]


def _fitting(options: list[Option]) -> list[Option]:
    """Leave out aims whose ids are too long for a menu. They can still be typed."""
    return [option for option in options if len(option.value) <= MAX_OPTION_TEXT]


def aim_contents(page: TurnPage, card: str, target: Combatant) -> Contents:
    """Offer the shortlist of aims on buttons, or in a menu if it or an id is too long, and one menu of the others."""
    outlook = page.outlook(target)
    lines = [f"Aiming at {plain(target.name)}, {distance(page.who.at, target.at)} away.", outlook.heading()]
    lines += [*outlook.aim_rows(card), *filter(None, [outlook.footnote(card)])]
    if (guide := outlook.guide(card)) is None:
        return Contents(lines)

    def option(aim: str, name: str) -> Option:
        value = encode_play(card, target, aim)
        return Option(label=name.capitalize(), value=value, description=purpose_text(guide, aim))

    names = exact_names(page.scene.pack, page.scene.plan(target))
    others = _fitting([option(aim, names[aim]) for aim in guide.others])[:MAX_OPTIONS]
    menus = page.menus(ids.Do, "o", MENU_WORDS["other_places"], others)
    options = [option(aim, outlook.aim_name(aim)) for aim in guide.shortlist]
    buttons = [Button(label=each.label, id=page.play_id(each.value)) for each in options]
    if len(buttons) <= AIM_BUTTONS and all(len(button.id) <= MAX_ID for button in buttons):
        return Contents(lines, buttons, menus)
    return Contents(lines, [], page.menus(ids.Do, "l", "Aim at…", _fitting(options)) + menus)


def _is_likely(page: TurnPage, card: str, target: Combatant) -> bool:
    """Return whether a target gets a button. A slip must not hit a friend, bystander or the fallen, or heal a foe."""
    if not is_fair_game(page.scene, page.who, target):
        return False
    definition = page.scene.pack.playable[card]
    if definition.target == "anyone" and is_for_helping(definition):
        return target.side == page.who.side
    return definition.target != "enemy" or (target.standing and target.side != page.who.side)


def _option(page: TurnPage, target: Combatant, prepared: Prepared) -> Option:
    scene, card = page.scene, prepared.play.card
    odds = page.outlook(target).text(card)
    moves = f"moves to {spot(scene, prepared.ends_on)}" if prepared.ends_on else ""
    is_marked = prepared.card.target == "enemy" or target.role is not None
    state = noted(underfoot(scene, target.at), state_text(scene, target))
    return Option(
        label=target.name + (relation_tag(scene, page.who, target) if is_marked else ""),
        value=encode_play(card, target),
        description=noted(caught(scene, prepared), odds, risk(scene, prepared), moves, state),
    )


def _out_of_reach(page: TurnPage, card: str, target: Combatant, ways: list[Prepared]) -> Contents:
    scene, who = page.scene, page.who
    if not ways and (door := doors.in_the_way(scene, who, target.at)):
        buttons = [
            Button(
                label=past_door_label(scene, way, door.number), id=page.play_id(encode_prepared(way)), style="primary"
            )
            for way in choices.past_door(scene, who, door.number)[:BUTTONS_A_ROW]
        ]
        why, square = f"{target.name} is behind {doors.phrase(door)}.", choices.before_door(scene, who, door)
        if not buttons:
            ahead = next((each for each in scene.combatants if each.standing and each.at == square), who)
            why += " Choose another action." if ahead is who else f" {ahead.name} is at it, and leaves no room."
        return Contents([plain(why)], buttons)
    why = cut_off(scene, who, card, target)
    if not why and choices.is_behind_terrain(scene, who, card, target):
        why = no_clear_shot(scene, who, card, target)
    elif not why:
        why = f"{target.name} is out of reach, {distance(who.at, target.at)} away."
        if ways[1:] and ways[0].play.card == MOVE:
            why += " To go furthest, move and then sprint."
        elif ways:
            why += " Close in first."
    contents = Contents([f"**{plain(scene.pack.playable[card].name)}:** {plain(why)}"])
    for way in ways:
        contents.lines.append(f"**{plain(way.card.name)}:** {plain(noted(way.card.text, risk(scene, way)))}")
        label = closing_label(scene, card, target, way)
        contents.shortcuts.append(Button(label=label, id=page.play_id(encode_prepared(way)), style="primary"))
    return contents
