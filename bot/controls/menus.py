"""The private menus that take a player through a whole turn without typing."""

from bot.controls.picks import in_turn, pick
from bot.post import MAX_OPTIONS, Button, Embed, Menu, Option, Post
from bot.present.describe import state_words
from bot.present.status import hand_embed
from bot.text import plain
from rules import choices, movement
from rules.commands import ACT, ATTACK, DEFEND, MOVE, PASS, SPRINT, Play
from rules.grid import distance, square_name
from rules.legality import check_card, has_effect, legal
from rules.scene import Scene
from rules.sitting import Sitting
from rules.state import Combatant
from rules.terms import Square, words

MENUS_A_PAGE = 4


def _title(scene: Scene, who: Combatant, text: str) -> Embed:
    left = scene.actions_left(who)
    return Embed(
        description=f"**{plain(who.name)}**, on {square_name(who.at)}, {left} action{'s' * (left != 1)} left\n{text}"
    )


def _paged(sitting: Sitting, who: Combatant, card: str, embed: Embed, menus: list[Menu], page: int) -> Post:
    last = max(0, len(menus) - 1) // MENUS_A_PAGE
    page = min(page, last)
    buttons = [Button(label="Cards and other actions", id=in_turn("open", sitting, who, "", 0))]
    if last:
        following = (page + 1) % (last + 1)
        buttons.insert(
            0,
            Button(
                label=f"More (page {following + 1} of {last + 1})", id=in_turn("open", sitting, who, card, following)
            ),
        )
    return Post(embeds=[embed], rows=[*menus[page * MENUS_A_PAGE :][:MENUS_A_PAGE], buttons])


def _menus(
    verb: str, sitting: Sitting, who: Combatant, key: str, placeholder: str, options: list[Option]
) -> list[Menu]:
    """As many menus as the options need."""
    return [
        Menu(
            placeholder=placeholder + (f" ({start + 1} and on)" if start else ""),
            id=in_turn(verb, sitting, who, f"{key}{start}"),
            options=options[start : start + MAX_OPTIONS],
        )
        for start in range(0, len(options), MAX_OPTIONS)
    ]


def _risk(scene: Scene, who: Combatant, card: str, to: Square | None) -> str:
    move = scene.pack.playable[card].move
    risky = to is not None and (move is None or move.draws_attacks) and movement.free_attackers(scene, who, to)
    return "draws a free attack" if risky else ""


def _target_option(scene: Scene, who: Combatant, card: str, target: Combatant) -> Option | None:
    prepared = legal(scene, Play(actor=who.id, card=card, target=target.id))
    if prepared is None:
        return None
    to = prepared.approach.to if prepared.approach else prepared.to
    notes = [
        "ALLY" if target.side == who.side and prepared.card.target == "enemy" else "",
        _risk(scene, who, card, to),
        f"moves to {square_name(to)}" if to else "",
        state_words(scene, target),
    ]
    label = f"{prepared.card.name} toward {target.name}" if prepared.card.move else target.name
    return Option(label=label, value=pick(card, target), description=" · ".join(filter(None, notes)))


def _target_options(scene: Scene, who: Combatant, card: str, targets: list[Combatant]) -> list[Option]:
    return [option for target in targets if (option := _target_option(scene, who, card, target))]


def card_menu(sitting: Sitting, who: Combatant, card: str, page: int = 0) -> Post:
    """The choices that one card or action needs."""
    scene = sitting.scene
    definition, _ = check_card(scene, who, card)
    text = f"**{plain(definition.name)}:** {plain(definition.text)}"
    if definition.move:
        menus = _move_menus(sitting, who, [MOVE, SPRINT] if card == MOVE else [card])
    elif has_effect(definition, "change_weapon"):
        weapons = dict.fromkeys(who.sheet.spare_weapons)
        options = [Option(label=scene.pack.weapons[each].name, value=pick(card, None, each)) for each in weapons]
        menus = _menus("do", sitting, who, "w", "Change to…", options)
    else:
        targets = choices.candidates(scene, who, card)
        options = _target_options(scene, who, card, targets)
        menus = _menus("do", sitting, who, "t", f"{definition.name}: choose a target", options)
        if definition.attack and choices.can_play(scene, who, card, aimed=True):
            plainly = [Option(label=option.label, value=option.value) for option in options]
            menus += _menus("aim", sitting, who, "a", "Or aim at a part of…", plainly)
        far = [
            each
            for each in targets
            if each.side != who.side and each.standing and pick(card, each) not in {o.value for o in options}
        ]
        closing = _target_options(scene, who, SPRINT, far) or _target_options(scene, who, MOVE, far)
        menus += _menus("do", sitting, who, "c", "Out of reach: close in…", closing)
    return _paged(
        sitting,
        who,
        card,
        _title(scene, who, text if menus else f"{text}\nThere is nothing to use it on now."),
        menus,
        page,
    )


def _move_menus(sitting: Sitting, who: Combatant, cards: list[str]) -> list[Menu]:
    scene = sitting.scene
    cards = [card for card in cards if choices.can_play(scene, who, card)]
    quick: list[Option] = []
    by_square: list[Menu] = []
    offered: set[Square] = set()
    for card in cards:
        definition, squares = scene.pack.playable[card], choices.destinations(scene, who, card)
        if (
            definition.move
            and (away := movement.away_from_enemies(scene, who, movement.allowance(scene, who, definition.move)))
            in squares
            and away
        ):
            note = " · ".join(filter(None, [_risk(scene, who, card, away), f"to {square_name(away)}"]))
            quick.append(
                Option(label=f"{definition.name} away from the enemy", value=pick(card, away), description=note)
            )
        options = [
            Option(label=square_name(square), value=pick(card, square), description=_risk(scene, who, card, square))
            for square in sorted(set(squares) - offered)
        ]
        offered.update(squares)
        for menu in _menus("do", sitting, who, f"s{cards.index(card)}-", "", options):
            menu.placeholder = f"{definition.name} to a square: {menu.options[0].label} to {menu.options[-1].label}"
            by_square.append(menu)
    others = choices.candidates(scene, who, MOVE)
    toward = [option for other in others for card in cards if (option := _target_option(scene, who, card, other))]
    return _menus("do", sitting, who, "m", "Toward someone, or away", [*toward, *quick]) + by_square


def aim_menu(sitting: Sitting, who: Combatant, card: str, target: Combatant) -> Post:
    scene = sitting.scene
    check_card(scene, who, card, aimed=True)
    options = [
        Option(label=words(location).capitalize(), value=pick(card, target, location))
        for location in choices.aims(scene, who, card, target)
    ]
    embed = _title(scene, who, f"Aiming at {plain(target.name)}, {distance(who.at, target.at)} away.")
    return _paged(sitting, who, card, embed, _menus("do", sitting, who, "l", "Aim at…", options), 0)


def cards_menu(sitting: Sitting, who: Combatant) -> Post:
    """The hand. In their turn it can be played from, with spells and the rarer actions."""
    scene = sitting.scene
    post = Post(embeds=[hand_embed(scene, who)])
    if not sitting.encounter.turn_of(who) or sitting.encounter.paused:
        return post
    innate = [
        card for card in choices.playable_innate(scene, who) if card not in (ATTACK, DEFEND, MOVE, SPRINT, PASS, ACT)
    ]
    groups = [
        ("h", "Play a card…", choices.playable_hand(scene, who)),
        ("s", "Cast a spell…", [card for card in innate if card in who.sheet.spells]),
        ("o", "Other actions…", [card for card in innate if card not in who.sheet.spells]),
    ]
    for key, placeholder, cards in groups:
        definitions = {card: scene.pack.playable[card] for card in cards[:MAX_OPTIONS]}
        options = [Option(label=each.name, value=card, description=each.text) for card, each in definitions.items()]
        post.rows += _menus("card", sitting, who, key, placeholder, options)
    post.rows.append([Button(label="End turn", id=in_turn("do", sitting, who, pick(PASS)))])
    return post
