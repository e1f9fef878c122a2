"""The private menus that take a player through a whole turn without typing."""

from functools import partial

from bot.features.turns.aid_menu import aid_contents
from bot.features.turns.effort_menu import effort_menu
from bot.features.turns.menu_page import BUTTONS_A_ROW, Contents, TurnPage
from bot.features.turns.move_menus import move_menus
from bot.features.turns.target_menus import aim_contents, target_contents
from bot.framework.messages import ids
from bot.framework.messages.codecs import encode_play, encode_prepared, encode_transfer
from bot.framework.messages.post import MAX_OPTIONS, Button, Option, Post
from bot.framework.messages.text import plain
from bot.render.describe import condition_effects, shots_left, shots_lines
from bot.render.descriptions.belongings import transfer_options
from bot.render.descriptions.doors import door_label
from bot.render.descriptions.offers import caught, noted
from bot.render.map import map_picture, reach_of
from bot.render.status import hand_embed
from rules.combat.choosing import choices
from rules.combat.choosing.legality import check_card, has_action, has_effect, makes_efforts
from rules.combat.equipment import belongings, shots
from rules.combat.equipment.gear import weapon_choices
from rules.combat.map.movement import leadable
from rules.content.definitions import Card
from rules.content.language import LeaveFight
from rules.model.commands import ACT, ATTACK, CHANGE_WEAPON, DEFEND, FIRST_AID, LEAD, MOVE, PASS, SPRINT
from rules.model.state import Combatant
from rules.odds.attacks import does_damage
from rules.session.session import Caller, Session
from rules.util.grid import square_name

NOT_AMONG_CARDS = (ATTACK, DEFEND, MOVE, SPRINT, PASS)  # they have buttons of their own


def leaves_the_fight(card: Card) -> bool:
    return any(isinstance(effect, LeaveFight) for effect in card.played_effects)


def needs_menu(card: Card) -> bool:
    has_choice = has_effect(card, "change_weapon") or bool(card.transfers or card.door)
    return card.target != "none" or has_choice or leaves_the_fight(card)


class TurnMenus(TurnPage):
    def card(self, card: str, page: int = 0) -> Post:
        """Show the choices that one card or action needs."""
        wanted, reload = self.scene.pack.playable.get(card), shots.needed_reload(self.scene, self.who)
        if wanted and wanted.attack and reload:
            return self._empty_weapon(card, reload)
        definition, _ = check_card(self.scene, self.who, card)
        text = f"**{plain(definition.name)}:** {plain(definition.text)}"
        if definition.move:
            cards = [MOVE, SPRINT] if card == MOVE else [card]
            contents = Contents([text], self._leading(card), move_menus(self, cards))
            if self.scene.has_rooms or self.scene.encounter.art:  # there, a square's name alone says little
                contents.picture = map_picture(self.scene, reach_of(self.scene, self.who), self.who)
        elif card == FIRST_AID:
            contents = aid_contents(self, text)
        elif definition.target != "none":
            contents = target_contents(self, card, text)
            contents.menus += self.menus(ids.Do, "q", "Or aim at a square…", self._spots(card))
            if definition.attack:
                self._offer_recoveries(contents)
                contents.lines += self._shots()
        elif definition.door:
            plays = choices.door_plays(self.scene, self.who, [card])[:BUTTONS_A_ROW]
            buttons = [
                Button(label=door_label(self.scene, each), id=self.play_id(encode_prepared(each)), style="primary")
                for each in plays
            ]
            contents = Contents([text], buttons)
        elif verb := definition.transfers:
            offers = [] if self.ahead else belongings.offers(self.scene, self.who, verb)
            options = transfer_options(self.scene, offers, partial(encode_transfer, card), taken=verb == "take")
            reason = belongings.why_not_taken(self.scene, self.who) if verb == "take" else ""
            lines = [text, plain(reason)] if reason else [text]
            contents = Contents(lines, [], self.menus(ids.Do, "b", f"{definition.name}…", options))
        elif leaves_the_fight(definition):
            return self._confirmation(card, text)
        else:
            weapons = weapon_choices(self.scene, self.who)
            left = {} if self.who.hidden else dict(reversed(shots.in_spares(self.scene, self.who)))
            options = [
                Option(
                    label=weapon.name,
                    value=encode_play(card, None, name),
                    description=noted(shots_left(weapon, left.get(name)), weapon.text),
                )
                for name, weapon in weapons.items()
            ]
            contents = Contents([text], [], self.menus(ids.Do, "w", "Change to…", options))
        if not contents.menus and not contents.shortcuts:
            contents.lines.append("There is nothing to use it on now.")
        return self.post(card, contents, page)

    def hand(self, page: int = 0) -> Post:
        """Show the hand. If they can act or queue, add menus of cards, spells, items and the rarer actions."""
        scene, who = self.scene, self.who
        encounter = self.session.encounter
        if scene.pack.efforts and makes_efforts(who):
            return effort_menu(self.session, encounter.combatants[who.id])
        embed = hand_embed(self.session.scene, encounter.combatants[who.id])
        held = not self.ahead and (encounter.paused or encounter.attempt)
        if held or encounter.phase != "running" or not (who.standing and who.fights):
            return Post(embeds=[embed])
        embed.footer = f"{self.actions_left()}. {embed.footer}"
        innate = [card for card in dict.fromkeys(choices.playable_innate(scene, who)) if card not in NOT_AMONG_CARDS]
        if self.ahead:  # neither a ruling nor a transfer can be queued
            innate = [card for card in innate if card != ACT and not scene.pack.playable[card].transfers]
        groups = [
            ("h", "Play a card…", choices.playable_hand(scene, who)),
            ("s", "Cast a spell…", [card for card in innate if card in who.sheet.spells]),
            ("k", "Use an item…", [card for card in innate if card in who.kit]),
            ("o", "Other actions…", [card for card in innate if card not in (*who.sheet.spells, *who.kit)]),
        ]
        menus = [
            menu
            for key, placeholder, cards in groups
            for menu in self.menus(ids.ChooseCard, key, placeholder, [self._card_option(card) for card in cards])
        ]
        return self.post("", Contents(menus=menus), page, embed)

    def _spots(self, card: str) -> list[Option]:
        return [
            Option(label=square_name(each.spot), value=encode_prepared(each), description=caught(self.scene, each))
            for each in choices.spots(self.scene, self.who, card, MAX_OPTIONS)
            if each.spot
        ]

    def _shots(self) -> list[str]:
        return shots_lines(self.scene, self.who, numbers=not self.who.hidden)

    def _empty_weapon(self, card: str, reload: str) -> Post:
        """Offer to reload or to change weapon, in place of an attack."""
        definition, _ = check_card(self.scene, self.who, reload)
        buttons = [Button(label=definition.name, id=self.play_id(encode_play(reload)), style="success")]
        if weapon_choices(self.scene, self.who):
            buttons.append(Button(label=self.scene.pack.cards[CHANGE_WEAPON].name, id=self.menu_id(CHANGE_WEAPON)))
        return self.post(
            card, Contents([*self._shots(), f"**{plain(definition.name)}:** {plain(definition.text)}"], buttons), 0
        )

    def _offer_recoveries(self, contents: Contents) -> None:
        """Before a blow from the ground or with bare fists, say so, and offer the action that ends it."""
        pack = self.scene.pack
        for applied in self.who.applied:
            for card in pack.recoveries.get(applied.condition, ())[:1]:
                condition = pack.conditions[applied.condition]
                contents.lines.insert(0, f"⚠️ **{plain(condition.name)}**: {condition_effects(pack, condition)}.")
                contents.asides.append(
                    Button(label=pack.cards[card].name, id=self.play_id(encode_play(card)), style="success")
                )

    def _leading(self, card: str) -> list[Button]:
        """Return a Lead button for the Move menu, if a bystander is near enough to take along."""
        scene, who = self.scene, self.who
        if card != MOVE or not has_action(scene.pack, LEAD) or not choices.can_play(scene, who, LEAD):
            return []
        return [Button(label=f"Lead {led.name}", id=self.menu_id(LEAD)) for led in leadable(scene, who)[:1]]

    def _confirmation(self, card: str, text: str) -> Post:
        name = self.scene.pack.playable[card].name
        buttons = [
            Button(label=f"Yes, {name.lower()}", id=self.play_id(encode_play(card)), style="danger"),
            Button(label="No, stay", id=self.menu_id()),
        ]
        return Post(content=self.notice(), embeds=[self.embed([text, "Leave this fight for good?"])], rows=[buttons])

    def _card_option(self, card: str) -> Option:
        """Describe a card. One that strikes shows its odds against the likeliest target, and whom else it catches."""
        scene, who, definition = self.scene, self.who, self.scene.pack.playable[card]
        foes = [each for each in choices.candidates(scene, who, ATTACK) if each.side != who.side]
        note = ""
        if foes and does_damage(definition) and (odds := self.outlook(foes[0]).text(card)):
            others = [caught(scene, play) for _, play in choices.plays_on(scene, who, card, foes[:1])]
            note = noted(*others, f"{odds} on {foes[0].name}")
        return Option(label=definition.name, value=card, description=note or definition.text)


def turn_menu(session: Session, who: Combatant, caller: Caller, card: str = "", page: int = 0) -> Post:
    """Build a card's menu, or with no card the hand's. It can be slow, so callers go through `workers`."""
    menus = TurnMenus(session, who, caller)
    return menus.card(card, page) if card else menus.hand(page)


def aim_menu(session: Session, who: Combatant, caller: Caller, card: str, target: Combatant) -> Post:
    page = TurnPage(session, who, caller)
    check_card(page.scene, page.who, card, aimed=True)
    return page.post(card, aim_contents(page, card, target))
