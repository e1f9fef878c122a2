"""The private menus that take a player through a whole turn without typing."""

from bot.basics.text import plain
from bot.post import Button, Embed, Menu, Option, Post
from bot.present import controls as c
from bot.present import layout
from bot.present.describe import counted, state_words
from bot.present.odds import Outlook
from bot.present.picks import in_turn, pick
from bot.present.status import hand_embed
from rules.basics.grid import distance, square_name
from rules.basics.terms import Square, words
from rules.content.definitions import Card
from rules.content.language import LeaveFight
from rules.forecasts.odds import does_damage
from rules.model.commands import ACT, ATTACK, DEFEND, MOVE, PASS, SPRINT, Play
from rules.model.state import Combatant
from rules.play import choices, movement
from rules.play.legality import Prepared, check_card, has_effect, legal
from rules.table.sitting import Caller, Sitting

MAX_ROWS = 5
BUTTONS_A_ROW = 5
MAX_ID = 100
QUICK_TARGETS = 4
NOT_AMONG_CARDS = (ATTACK, DEFEND, MOVE, SPRINT, PASS, ACT)  # they have buttons of their own, or need typing


def leaves_the_fight(card: Card) -> bool:
    return any(isinstance(effect, LeaveFight) for effect in card.played_effects)


def needs_menu(card: Card) -> bool:
    return card.target != "none" or has_effect(card, "change_weapon") or leaves_the_fight(card)


def _notes(*notes: str) -> str:
    return " · ".join(filter(None, notes))


class TurnMenus:
    """One combatant's menus, with the odds that this caller may know. Build them off the event loop."""

    def __init__(self, sitting: Sitting, who: Combatant, caller: Caller) -> None:
        self.sitting, self.scene, self.who, self.caller = sitting, sitting.scene, who, caller
        self._outlooks: dict[int, Outlook] = {}

    def card(self, card: str, page: int = 0) -> Post:
        """The choices that one card or action needs."""
        definition, _ = check_card(self.scene, self.who, card)
        lines = [f"**{plain(definition.name)}:** {plain(definition.text)}"]
        buttons: list[Button] = []
        if definition.move:
            menus = self._move_menus([MOVE, SPRINT] if card == MOVE else [card])
        elif definition.target != "none":
            plays = self._plays(card, choices.candidates(self.scene, self.who, card))
            closing = self._closing(card, plays)
            if closing and not self._quick(plays):
                return self._out_of_reach(card, plays, closing, page)
            menus, buttons = self._target_menus(card, plays), self._quick_buttons(card, plays)
            menus += self._closing_menus(closing)
            lines += self._quick_odds(card, plays)
        elif leaves_the_fight(definition):
            return self._confirmation(card, lines)
        else:
            weapons = {each: self.scene.pack.weapons[each] for each in self.who.sheet.spare_weapons}
            options = [
                Option(label=weapon.name, value=pick(card, None, name), description=weapon.text)
                for name, weapon in weapons.items()
            ]
            menus = self._menus(c.Do, "w", "Change to…", options)
        lines += ["There is nothing to use it on now."] * (not menus)
        return self._page(card, self._embed(lines), buttons, menus, page)

    def aim(self, card: str, target: Combatant) -> Post:
        check_card(self.scene, self.who, card, aimed=True)
        outlook, locations = self._outlook(target), choices.aims(self.scene, self.who, card, target)
        options = [
            Option(label=words(each).capitalize(), value=pick(card, target, each), description=outlook.text(card, each))
            for each in locations
        ]
        buttons = [
            Button(label=option.label, id=in_turn(c.Do, self.sitting, self.who, option.value)) for option in options
        ]
        lines = [
            f"Aiming at {plain(target.name)}, {distance(self.who.at, target.at)} away.",
            outlook.heading(),
            *outlook.aim_rows(card, locations),
        ]
        return self._page(card, self._embed(lines), buttons, self._menus(c.Do, "l", "Aim at…", options), 0)

    def hand(self, page: int = 0) -> Post:
        """In their turn it can be played from, with spells and the rarer actions."""
        scene, who = self.scene, self.who
        embed = hand_embed(scene, who)
        if not scene.encounter.turn_of(who) or scene.encounter.paused:
            return Post(embeds=[embed])
        innate = [card for card in dict.fromkeys(choices.playable_innate(scene, who)) if card not in NOT_AMONG_CARDS]
        groups = [
            ("h", "Play a card…", choices.playable_hand(scene, who)),
            ("s", "Cast a spell…", [card for card in innate if card in who.sheet.spells]),
            ("o", "Other actions…", [card for card in innate if card not in who.sheet.spells]),
        ]
        menus = [
            menu
            for key, placeholder, cards in groups
            for menu in self._menus(c.ChooseCard, key, placeholder, [self._card_option(card) for card in cards])
        ]
        return self._page("", embed, [], menus, page)

    def _confirmation(self, card: str, lines: list[str]) -> Post:
        name = self.scene.pack.playable[card].name
        buttons = [
            Button(label=f"Yes, {name.lower()}", id=in_turn(c.Do, self.sitting, self.who, pick(card)), style="danger"),
            Button(label="No, stay", id=in_turn(c.OpenMenu, self.sitting, self.who, "", 0)),
        ]
        return Post(embeds=[self._embed([*lines, "Leave this fight for good?"])], rows=[buttons])

    def _card_option(self, card: str) -> Option:
        """A card that strikes shows its odds against the likeliest target."""
        definition, odds = self.scene.pack.playable[card], ""
        foes = [each for each in choices.candidates(self.scene, self.who, ATTACK) if each.side != self.who.side]
        if foes and does_damage(definition) and (odds := self._outlook(foes[0]).text(card)):
            odds += f" on {foes[0].name}"
        return Option(label=definition.name, value=card, description=odds or definition.text)

    def _plays(self, card: str, targets: list[Combatant]) -> list[tuple[Combatant, Prepared]]:
        """The targets on which the card can be played now."""
        tried = ((each, legal(self.scene, Play(actor=self.who.id, card=card, target=each.id))) for each in targets)
        return [(target, prepared) for target, prepared in tried if prepared]

    def _target_option(self, target: Combatant, prepared: Prepared) -> Option:
        card, name = prepared.play.card, prepared.card.name
        odds = self._outlook(target).text(card) if does_damage(prepared.card) else ""
        to = prepared.approach.to if prepared.approach else prepared.to
        moves = f"moves to {square_name(to)}" if to else ""
        label = f"{name} toward {target.name}" if prepared.card.move else target.name
        return Option(
            label=label + " (ALLY)" * self._is_friendly_fire(target, prepared),
            value=pick(card, target),
            description=_notes(odds, self._risk(prepared.card, to), moves, state_words(self.scene, target)),
        )

    def _is_friendly_fire(self, target: Combatant, prepared: Prepared) -> bool:
        return target.side == self.who.side and prepared.card.target == "enemy"

    def _target_menus(self, card: str, plays: list[tuple[Combatant, Prepared]]) -> list[Menu]:
        options = [self._target_option(*play) for play in plays]
        menus = self._menus(c.Do, "t", f"{self.scene.pack.playable[card].name}: choose a target", options)
        if self._can_aim(card):
            named = [Option(label=option.label, value=option.value) for option in options]
            menus += self._menus(c.Aim, "a", "Or aim at a part of…", named)
        return menus

    def _closing(self, card: str, plays: list[tuple[Combatant, Prepared]]) -> list[tuple[Combatant, Prepared]]:
        """Moves toward those whom the card suits but cannot reach, the nearest first."""
        near = {target.id for target, _ in plays}
        foes_only = self.scene.pack.playable[card].target == "enemy"
        far = [
            each
            for each in choices.candidates(self.scene, self.who, card)
            if each.id not in near and not (foes_only and (each.side == self.who.side or not each.standing))
        ]
        return self._plays(SPRINT, far) or self._plays(MOVE, far)

    def _closing_menus(self, closing: list[tuple[Combatant, Prepared]]) -> list[Menu]:
        return self._menus(c.Do, "c", "Out of reach: close in…", [self._target_option(*play) for play in closing])

    def _out_of_reach(
        self, card: str, plays: list[tuple[Combatant, Prepared]], closing: list[tuple[Combatant, Prepared]], page: int
    ) -> Post:
        """It leads with closing in. Any `plays` are on friends or the fallen."""
        nearest = closing[0][0]
        lines = [
            f"**{plain(self.scene.pack.playable[card].name)}:** {plain(nearest.name)} is out of reach, "
            f"{distance(self.who.at, nearest.at)} away. Close in first."
        ]
        buttons = []
        for way in (SPRINT, MOVE):
            for _, prepared in self._plays(way, [nearest]):
                option = self._target_option(nearest, prepared)
                buttons.append(
                    Button(label=option.label, id=in_turn(c.Do, self.sitting, self.who, option.value), style="primary")
                )
                notes = _notes(prepared.card.text, self._risk(prepared.card, prepared.to))
                lines.append(f"**{plain(prepared.card.name)}:** {plain(notes)}")
        others = [self._target_option(*play) for play in plays]
        menus = self._closing_menus(closing) + self._menus(c.Do, "t", "Or turn on an ally or the fallen…", others)
        return self._page(card, self._embed(lines), buttons, menus, page)

    def _can_aim(self, card: str) -> bool:
        attacks = self.scene.pack.playable[card].attack is not None
        return attacks and choices.can_play(self.scene, self.who, card, aimed=True)

    def _quick(self, plays: list[tuple[Combatant, Prepared]]) -> list[tuple[Combatant, Prepared]]:
        """A slip of the thumb must not strike a friend, or the fallen."""
        return [
            (target, prepared)
            for target, prepared in plays
            if prepared.card.target != "enemy" or (target.standing and target.side != self.who.side)
        ][:QUICK_TARGETS]

    def _quick_buttons(self, card: str, plays: list[tuple[Combatant, Prepared]]) -> list[Button]:
        targets = [target for target, _ in self._quick(plays)]
        buttons = [
            Button(label=each.name, id=in_turn(c.Do, self.sitting, self.who, pick(card, each)), style="primary")
            for each in targets
        ]
        if targets and self._can_aim(card):
            buttons.append(
                Button(
                    label=f"Aim at {targets[0].name}…",
                    id=in_turn(c.Aim, self.sitting, self.who, "", pick(card, targets[0])),
                )
            )
        return buttons

    def _quick_odds(self, card: str, plays: list[tuple[Combatant, Prepared]]) -> list[str]:
        return [
            f"**{plain(target.name)}:** {plain(self._target_option(target, prepared).description)}"
            for target, prepared in self._quick(plays)
        ]

    def _move_menus(self, cards: list[str]) -> list[Menu]:
        scene, who = self.scene, self.who
        cards = [card for card in cards if choices.can_play(scene, who, card)]
        quick = [
            self._target_option(*play)
            for other in choices.candidates(scene, who, MOVE)
            for card in cards
            for play in self._plays(card, [other])
        ]
        by_square: list[Menu] = []
        offered: set[Square] = set()
        for number, card in enumerate(cards):
            squares = set(choices.destinations(scene, who, card))
            quick[number:number] = self._retreat(card, squares)
            by_square += self._square_menus(card, f"s{number}-", sorted(squares - offered))
            offered |= squares
        return self._menus(c.Do, "m", "Toward someone, or away", quick) + by_square

    def _retreat(self, card: str, squares: set[Square]) -> list[Option]:
        scene, definition = self.scene, self.scene.pack.playable[card]
        reach = movement.allowance(scene, self.who, definition.move) if definition.move else 0
        away = movement.away_from_enemies(scene, self.who, reach)
        if away is None or away not in squares:
            return []
        note = _notes(self._risk(definition, away), f"to {square_name(away)}")
        return [Option(label=f"{definition.name} away from the enemy", value=pick(card, away), description=note)]

    def _square_menus(self, card: str, key: str, squares: list[Square]) -> list[Menu]:
        definition = self.scene.pack.playable[card]
        options = [
            Option(label=square_name(square), value=pick(card, square), description=self._risk(definition, square))
            for square in squares
        ]
        menus = self._menus(c.Do, key, "", options)
        for menu in menus:
            menu.placeholder = f"{definition.name} to a square: {menu.options[0].label} to {menu.options[-1].label}"
        return menus

    def _risk(self, card: Card, to: Square | None) -> str:
        open_to_attack = to is not None and (card.move is None or card.move.draws_attacks)
        return "draws a free attack" if open_to_attack and movement.free_attackers(self.scene, self.who, to) else ""

    def _outlook(self, target: Combatant) -> Outlook:
        if target.id not in self._outlooks:
            self._outlooks[target.id] = Outlook(self.scene, self.caller, self.who, target)
        return self._outlooks[target.id]

    def _embed(self, lines: list[str]) -> Embed:
        who, left = self.who, counted(self.scene.actions_left(self.who), "action")
        return Embed(description="\n".join([f"**{plain(who.name)}** at {square_name(who.at)} · {left} left", *lines]))

    def _menus(
        self, verb: type[c.Do | c.Aim | c.ChooseCard], key: str, placeholder: str, options: list[Option]
    ) -> list[Menu]:
        return layout.menus(placeholder, options, lambda start: in_turn(verb, self.sitting, self.who, f"{key}{start}"))

    def _page(self, card: str, embed: Embed, shortcuts: list[Button], menus: list[Menu], page: int) -> Post:
        """The shortcuts, as many of the menus as fit below them, and the ways on from here."""
        shortcuts = [button for button in shortcuts if len(button.id) <= MAX_ID]  # the menus offer the same plays
        top = [shortcuts[start : start + BUTTONS_A_ROW] for start in range(0, len(shortcuts), BUTTONS_A_ROW)]
        room = MAX_ROWS - len(top) - 1
        pages = max(0, len(menus) - 1) // room + 1
        page = min(page, pages - 1)
        following = (page + 1) % pages
        more = Button(
            label=f"More (page {following + 1} of {pages})",
            id=in_turn(c.OpenMenu, self.sitting, self.who, card, following),
        )
        cards = Button(label="Cards and other actions", id=in_turn(c.OpenMenu, self.sitting, self.who, "", 0))
        end = Button(label="End turn", id=in_turn(c.Do, self.sitting, self.who, pick(PASS)))
        ways = [more] * (pages > 1) + [cards] * bool(card) + [end]
        return Post(embeds=[embed], rows=[*top, *menus[page * room :][:room], ways])


def cards_menu(sitting: Sitting, who: Combatant, caller: Caller | None = None) -> Post:
    """With no caller, the odds are those that the combatant's player may know."""
    return TurnMenus(sitting, who, caller or Caller(who.owner or 0, False)).hand()
