"""Choosing whom a card is played on, where it is aimed, or how to get within its reach."""

from bot.basics.text import plain
from bot.controls.move_menus import toward_option
from bot.controls.turn_page import Contents, TurnPage
from bot.post import Button, Option
from bot.present import controls as c
from bot.present.describe import state_words
from bot.present.offers import caught, closing_label, noted, risk, where_to_shoot_from
from bot.present.picks import in_turn, pick, pick_of
from rules.basics.grid import distance, square_name
from rules.basics.terms import words
from rules.forecasts.odds import does_damage
from rules.model.state import Combatant
from rules.play import choices
from rules.play.legality import Prepared

QUICK_TARGETS = 4


def target_contents(page: TurnPage, card: str, text: str) -> Contents:
    """`text` says what the card does."""
    scene, who = page.scene, page.who
    suited = choices.candidates(scene, who, card)
    plays = choices.plays_on(scene, who, card, suited)
    options = {target.id: _option(page, target, prepared) for target, prepared in plays}
    likely = [each for each in suited if _is_likely(page, card, each)]
    quick = [each for each in likely if each.id in options][:QUICK_TARGETS]
    far = [
        (each, ways)
        for each in likely
        if each.id not in options and (ways := choices.closing_in(scene, who, card, each))
    ]
    closing = [toward_option(page, closing_label(scene, card, each, ways[0]), each, ways[0]) for each, ways in far]
    closing_menus = page.menus(c.Do, "c", "Out of reach: close in…", closing)

    if likely and not quick:
        contents = _out_of_reach(page, card, *(far[0] if far else (likely[0], [])))
        contents.menus = closing_menus + page.menus(c.Do, "t", "Or turn on an ally or the fallen…", [*options.values()])
        return contents

    contents = Contents(
        [text, *(f"**{plain(each.name)}:** {plain(options[each.id].description)}" for each in quick)],
        [Button(label=each.name, id=page.doing(pick(card, each)), style="primary") for each in quick],
        page.menus(c.Do, "t", f"{scene.pack.playable[card].name}: choose a target", [*options.values()]),
    )
    if scene.pack.playable[card].attack and choices.can_play(scene, who, card, aimed=True):
        for each in quick[:1]:
            aiming = in_turn(c.Aim, page.sitting, who, "", pick(card, each))
            contents.shortcuts.append(Button(label=f"Aim at {each.name}…", id=aiming))
        named = [Option(label=option.label, value=option.value) for option in options.values()]
        contents.menus += page.menus(c.Aim, "a", "Or aim at a part of…", named)
    contents.menus += closing_menus
    return contents


def aim_contents(page: TurnPage, card: str, target: Combatant) -> Contents:
    outlook, locations = page.outlook(target), choices.aims(page.scene, page.who, card, target)
    options = [
        Option(label=words(each).capitalize(), value=pick(card, target, each), description=outlook.text(card, each))
        for each in locations
    ]
    lines = [f"Aiming at {plain(target.name)}, {distance(page.who.at, target.at)} away.", outlook.heading()]
    return Contents(
        [*lines, *outlook.aim_rows(card, locations), *filter(None, [outlook.footnote(card)])],
        [Button(label=option.label, id=page.doing(option.value)) for option in options],
        page.menus(c.Do, "l", "Aim at…", options),
    )


def _is_likely(page: TurnPage, card: str, target: Combatant) -> bool:
    """A slip of the thumb must not strike a friend, or the fallen."""
    return page.scene.pack.playable[card].target != "enemy" or (target.standing and target.side != page.who.side)


def _option(page: TurnPage, target: Combatant, prepared: Prepared) -> Option:
    scene, card = page.scene, prepared.play.card
    odds = page.outlook(target).text(card) if does_damage(prepared.card) else ""
    moves = f"moves to {square_name(prepared.ends_on)}" if prepared.ends_on else ""
    return Option(
        label=target.name + " (ALLY)" * (target.side == page.who.side and prepared.card.target == "enemy"),
        value=pick(card, target),
        description=noted(caught(scene, prepared), odds, risk(scene, prepared), moves, state_words(scene, target)),
    )


def _out_of_reach(page: TurnPage, card: str, target: Combatant, ways: list[Prepared]) -> Contents:
    scene, who = page.scene, page.who
    if choices.is_walled_off(scene, who, card, target):
        why = f"No clear shot: {target.name} is behind a wall. {where_to_shoot_from(scene, who, card, target)}"
    else:
        why = f"{target.name} is out of reach, {distance(who.at, target.at)} away." + " Close in first." * bool(ways)
    contents = Contents([f"**{plain(scene.pack.playable[card].name)}:** {plain(why)}"])
    for way in ways:
        contents.lines.append(f"**{plain(way.card.name)}:** {plain(noted(way.card.text, risk(scene, way)))}")
        label = closing_label(scene, card, target, way)
        contents.shortcuts.append(Button(label=label, id=page.doing(pick_of(way)), style="primary"))
    return contents
