"""Odds as a player reads them. Against a hidden target they are coarse words, which give none of its numbers away."""

from bot.framework.messages.post import MAX_DESCRIPTION, Embed
from bot.framework.messages.text import plain
from bot.render.describe import state_text
from bot.render.descriptions.aims import purpose_text
from bot.render.descriptions.offers import (
    AFTER_A_MOVE,
    NO_SHOT,
    OUT_OF_REACH,
    caught,
    cut_off,
    hindrance,
    no_clear_shot,
    noted,
    risk,
)
from bot.render.descriptions.terrain import underfoot
from bot.render.layout import BLUE, cut
from rules.combat.aim_names import brief_name
from rules.combat.choosing import choices
from rules.combat.choosing.legality import Prepared, at_hand, has_action, innate_cards, legal
from rules.combat.choosing.targets import fits, reach_of
from rules.model.commands import ATTACK, FIRST_AID, Play
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.odds.aims import AimGuide
from rules.odds.attacks import Matchup, does_damage
from rules.odds.branches import chance_of
from rules.odds.outcomes import Odds, best_aim
from rules.session.authority import controls
from rules.session.session import Caller
from rules.util.grid import distance

FAIR, GOOD = 1 / 3, 2 / 3
COARSE = {0: "poor", FAIR: "fair", GOOD: "good"}
ROUNDING = 1e-9
ESTIMATES = "~ marks an estimate: the play has more to it than I can work out exactly."
DISTANCES = {
    OUT_OF_REACH: "Out of reach: these are the odds once you have closed in.",
    AFTER_A_MOVE: "An attack moves into reach first.",
}


def percent(chance: float) -> str:
    """Format a chance. 0% and 100% are kept for what cannot, and must, happen."""
    whole = round(100 * chance)
    if whole == 0 and chance > ROUNDING:
        return "<1%"
    return ">99%" if whole == 100 and chance < 1 - ROUNDING else f"{whole}%"


def roughly(chance: float) -> str:
    return f"~{min(99, round(100 * chance))}%"


def _rounded_down(chance: float) -> float:
    """Return the least chance that has the same coarse word."""
    return max((least for least in COARSE if least <= chance), default=0)


def coarse(chance: float) -> str:
    return COARSE[_rounded_down(chance)]


class Outlook:
    """The odds against one target, as this caller may know them."""

    def __init__(self, scene: Scene, caller: Caller, who: Combatant, target: Combatant) -> None:
        self.matchup = Matchup(scene, who, target)
        struck = self.matchup.struck_by(ATTACK)
        self.hidden = any(each.hidden and not controls(scene.encounter, caller, each) for each in (target, struck))
        self._drop_word = "destroy" if struck.role == "object" else "drop"
        self.headings = ("hit", "injure", self._drop_word) if struck.standing else ("hit", "injure")
        self._guides: dict[str, AimGuide | None] = {}

    def success(self, card: str) -> str:
        """Word the odds of a card that needs a check and strikes no blow. Empty for any other card."""
        chance = chance_of(self.matchup.scene, self.matchup.attacker, card, self.matchup.target)
        if chance is None:
            return ""
        success = f"{coarse(chance)} chance" if self.hidden else f"succeeds {percent(chance)}"
        if (peril := self.matchup.peril(card)) is None:
            return success
        _, injure, *drop = self.figures(card)
        if peril.fall:
            return noted(success, *(f"falls into the {peril.name.lower()} {each}" for each in drop))
        return noted(success, f"{self.peril(card)}: injure {injure}", *(f"{self._drop_word} {each}" for each in drop))

    def peril(self, card: str) -> str:
        """Name the hazard that the card could push the target into, if any. Not escaped."""
        peril = self.matchup.peril(card)
        return "" if peril is None else f"pushes {'at the' if peril.fall else 'into'} {peril.name.lower()}"

    def stand_in(self, card: str) -> str:
        """Say who takes the blow in the target's place, if anyone. Not escaped."""
        struck = self.matchup.struck_by(card)
        return "" if struck is self.matchup.target else f"{struck.name} takes the blow"

    def figures(self, card: str, aim: str | None = None, *, subdue: bool = False) -> list[str]:
        odds = self.matchup.odds(card, aim, subdue=subdue) or ()
        worded = coarse if self.hidden else roughly if self.is_estimate(card) else percent
        return [worded(chance) for chance in odds[: len(self.headings)]]

    def guide(self, card: str) -> AimGuide | None:
        """Return the aims that a card allows, or None if it cannot be aimed now."""
        if card not in self._guides:
            scene, who, target = self.matchup.scene, self.matchup.attacker, self.matchup.target
            attack = scene.pack.playable[card].attack if choices.can_play(scene, who, card, aimed=True) else None
            self._guides[card] = AimGuide(scene, who, target, attack, blind=self.hidden) if attack else None
        return self._guides[card]

    def aims(self, card: str) -> list[str]:
        """Return the few aims that menus and tables offer."""
        guide = self.guide(card)
        return guide.shortlist if guide else []

    def aim_name(self, aim: str) -> str:
        return brief_name(self.matchup.scene, self.matchup.target, aim)

    def aim_label(self, card: str, aim: str) -> str:
        """Word an aim as in "Sword hand: 31%, may disarm". Not escaped."""
        notes = [f"{hit} chance" if self.hidden else hit for hit in self.figures(card, aim)[:1]]
        if guide := self.guide(card):
            notes.append(purpose_text(guide, aim, 1))
        return f"{self.aim_name(aim).capitalize()}: {', '.join(filter(None, notes))}"

    def can_hit(self, card: str, aim: str) -> bool:
        """Return whether an aim could land, as far as this caller may know."""
        odds = self.matchup.odds(card, aim)
        return odds is not None and (self.hidden or odds.hit > ROUNDING)

    def best_aim(self, card: str) -> str | None:
        """Return the best aim by the odds that this caller may know, so that the advice gives nothing else away."""

        def known(aim: str | None) -> Odds:
            odds = self.matchup.odds(card, aim) or Odds(0, 0, 0)
            return Odds(*map(_rounded_down, odds)) if self.hidden else odds

        aims = self.aims(card)
        return best_aim(known(None), {each: known(each) for each in aims}) if aims else None

    def is_estimate(self, card: str) -> bool:
        """Return whether to mark the odds as an estimate. A hidden target's coarse words are never marked."""
        return not self.hidden and self.matchup.is_estimate(card)

    def footnote(self, *cards: str) -> str:
        """Return the note that explains estimates, if any of these cards has one."""
        return ESTIMATES if any(map(self.is_estimate, cards)) else ""

    def text(self, card: str, aim: str | None = None, *, subdue: bool = False) -> str:
        """Word a card's odds in one line, not escaped. Empty if it neither strikes a blow nor needs a check."""
        if success := self.success(card):
            return success
        text = " · ".join(map(" ".join, zip(self.headings, self.figures(card, aim, subdue=subdue), strict=False)))
        text = f"{text} (estimate)" if self.is_estimate(card) else text
        return " · ".join(filter(None, (text, self.peril(card), self.stand_in(card))))

    def heading(self) -> str:
        return _columns(self.headings)

    def row(self, label: str, card: str, aim: str | None = None, *, subdue: bool = False) -> str:
        """Return a row of the table. The figures come first, so that they line up however long the names are."""
        figures = self.figures(card, aim, subdue=subdue)
        return f"{_columns(figures)} {plain(label)}" if figures else ""

    def aim_rows(self, card: str) -> list[str]:
        if (guide := self.guide(card)) is None:
            return []
        labels = {aim: (self.aim_name(aim).capitalize(), purpose_text(guide, aim, 1)) for aim in guide.shortlist}
        return [row for aim, label in labels.items() if (row := self.row(": ".join(filter(None, label)), card, aim))]


def _columns(cells: tuple[str, ...] | list[str]) -> str:
    return f"`{' '.join(cell.ljust(width) for cell, width in zip(cells, (4, 6, 4), strict=False))}`"


def needs_aid(scene: Scene, who: Combatant, target: Combatant) -> bool:
    friend = has_action(scene.pack, FIRST_AID) and target.side == who.side
    return friend and fits(scene, scene.pack.cards[FIRST_AID], who, target)


def aid_embed(scene: Scene, caller: Caller, who: Combatant, patient: Combatant) -> Embed:
    obstacle = hindrance(scene, who, FIRST_AID, patient)
    name = scene.pack.cards[FIRST_AID].name + (f" ({obstacle})" if obstacle else "")
    return Embed(
        title=f"{plain(who.name)} tending {'their own wounds' if patient is who else plain(patient.name)}",
        description=f"{plain(name)}: {Outlook(scene, caller, who, patient).success(FIRST_AID) or 'needs no check'}",
        colour=BLUE,
    )


def odds_embed(scene: Scene, caller: Caller, who: Combatant, target: Combatant) -> Embed:
    outlook, playable = Outlook(scene, caller, who, target), scene.pack.playable

    far = not scene.grid.reaches(who.at, target.at, reach_of(scene, who, playable[ATTACK]))
    # What holds for the weapon is said once, above the table. A row is marked only if it differs.
    usual = hindrance(scene, who, ATTACK, target) if far else ""
    usual = usual if usual in (*DISTANCES, NO_SHOT) else ""

    def label(card: str) -> str:
        obstacle = hindrance(scene, who, card, target)
        others = caught(scene, legal(scene, Play(actor=who.id, card=card, target=target.id)) or as_if(card))
        pushing = outlook.peril(card) if does_damage(playable[card]) else ""
        notes = noted("" if obstacle == usual else obstacle or "in reach", others, pushing)
        return playable[card].name + (f" ({notes})" if notes else "")

    def as_if(card: str) -> Prepared:
        aimed_at = None if playable[card].target == "none" else target
        return Prepared(Play(actor=who.id, card=card), who, playable[card], frozenset(), aimed_at)

    def rows(cards: list[str]) -> list[str]:
        damaging = [card for card in dict.fromkeys(cards) if does_damage(playable[card])]
        return [row for card in damaging if (row := outlook.row(label(card), card))]

    def checks(cards: list[str]) -> list[str]:
        suited = [card for card in dict.fromkeys(cards) if fits(scene, playable[card], who, target)]
        return [f"{plain(label(card))}: {plain(chance)}" for card in suited if (chance := outlook.success(card))]

    weapon = scene.body(who).weapon
    subdues = weapon is not None and weapon.mode != "ranged" and scene.encounter.settings.lethal
    subdues = subdues and target.role != "object"
    table = rows([card for card in innate_cards(scene, who) if card not in who.sheet.spells])
    if subdues:
        table.append(outlook.row("Attack to subdue", ATTACK, subdue=True))
    sections = {
        "Aimed": outlook.aim_rows(ATTACK),
        "Cards": rows(list(who.hand)),
        "Spells": rows(who.sheet.spells),
        "Kit": rows(list(who.kit)),
        "Contests and checks": checks(
            [card for card in (*at_hand(scene, who), *who.hand) if card not in who.sheet.spells]
        ),
    }
    table += [line for title, found in sections.items() if found for line in (f"**{title}**", *found)]
    state = ", ".join(filter(None, [state_text(scene, target), underfoot(scene, target.at)]))
    lines = [f"{distance(who.at, target.at)} away, {plain(state)}."]
    if not scene.encounter.turn_of(who):
        lines.append(f"It is not {plain(who.name)}'s turn: these are the odds as things stand.")
    if stand_in := outlook.stand_in(ATTACK):
        lines.append(f"{plain(stand_in)}: the odds of attacks are against them.")
    shots = [card for card in (ATTACK, *at_hand(scene, who), *who.hand) if playable[card].target == "enemy"]
    screened = [card for card in shots if choices.is_behind_terrain(scene, who, card, target)]
    if barrier := cut_off(scene, who, ATTACK, target):
        lines.append(plain(barrier))
    elif screened:
        named = "" if screened[0] == ATTACK else f"{playable[screened[0]].name}: "
        lines.append(plain(named + no_clear_shot(scene, who, screened[0], target)))
    if far and (usual == AFTER_A_MOVE or ATTACK not in screened):
        attack = legal(scene, Play(actor=who.id, card=ATTACK, target=target.id))
        step = f" That {at_risk}." if attack and (at_risk := risk(scene, attack).replace(" · ", " and ")) else ""
        lines.append(DISTANCES[usual or OUT_OF_REACH] + step)
    lines += [outlook.heading(), *table] if table else [f"{plain(who.name)} has nothing to strike with."]
    notes = [
        "Injure: worse than a flesh wound.",
        "Destroy: by this play alone." if "destroy" in outlook.headings else "Drop: down at once, before any bleeding.",
        outlook.footnote(
            *(card for card in (*innate_cards(scene, who), *who.hand, *who.kit) if does_damage(playable[card]))
        ),
        "The GM keeps this target's numbers hidden." if outlook.hidden else "",
    ]
    return Embed(
        title=f"{plain(who.name)} against {plain(target.name)}",
        description="\n".join(cut(lines, MAX_DESCRIPTION, "… and more, which the card menus show.")),
        footer=" ".join(filter(None, notes)),
        colour=BLUE,
    )
