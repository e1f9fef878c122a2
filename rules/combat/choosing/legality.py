"""Whether a play is allowed. It is settled before anything changes, so a refused play costs nothing."""

from contextlib import suppress
from dataclasses import dataclass

from rules.combat.aid import lacks_hands_for
from rules.combat.aims import is_place_on, split_aim
from rules.combat.cards import held_rules, may_have_rules_for, objection
from rules.combat.choosing import futility, targets
from rules.combat.equipment import belongings, shots
from rules.combat.equipment.gear import weapon_choices
from rules.combat.fight import Context
from rules.combat.map import doors, free_attacks, movement
from rules.combat.predicates import holds
from rules.combat.words import check_length
from rules.content.definitions import Card, Spell
from rules.content.language import Simple
from rules.content.pack import Pack
from rules.model.commands import DEFEND_ALLY, FIRST_AID, LEAD, MOVE, Play, cached_play
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util import work
from rules.util.refusal import Refusal
from rules.util.terms import Square, Status, words

LATER_ACTIONS = {FIRST_AID: "stanch", DEFEND_ALLY: "protect"}  # each with a verb that no earlier pack could use
_MISSING_ACTIONS = {
    FIRST_AID: "first aid. Use /stabilise for the dying",
    DEFEND_ALLY: "defending of another. Use a plain /defend",
    LEAD: "leading. The GM can move them with /gm place",
}
MELEE_ONLY = "Only a melee attack can subdue. Change to another weapon, or leave subdue out."
STATUS_PHRASES: dict[Status, str] = {
    "standing": "is standing",
    "down": "is down",
    "dead": "is dead",
    "surrendered": "has surrendered",
    "fled": "has fled",
    "removed": "has left",
}


@dataclass(slots=True)
class Prepared:
    play: Play
    actor: Combatant
    card: Card
    tags: frozenset[str]
    target: Combatant | None = None
    to: Square | None = None
    approach: "Prepared | None" = None  # a Move that comes first, and costs its action
    spot: Square | None = None  # the square that it is aimed at, in place of a target

    @property
    def ends_on(self) -> Square | None:
        """Where the play takes its actor, if anywhere."""
        return self.approach.to if self.approach else self.to


def innate_cards(scene: Scene, who: Combatant) -> list[str]:
    """Return the actions and spells of someone who stands, or the efforts of someone who is down."""
    if who.status == "down":
        return scene.pack.efforts if makes_efforts(who) else []
    return actions_and_spells(scene, who)


def actions_and_spells(scene: Scene, who: Combatant) -> list[str]:
    actions = [name for name, card in scene.pack.cards.items() if "innate" in card.tags and not card.effort]
    return actions + who.sheet.spells


def makes_efforts(who: Combatant) -> bool:
    """Return whether someone is a player's character who is down."""
    return who.status == "down" and (who.stand_in or not who.npc)


def has_effort_left(scene: Scene, who: Combatant) -> bool:
    encounter = scene.encounter
    return bool(scene.pack.efforts) and makes_efforts(who) and who.effort_round != encounter.round


def _require_effort_left(scene: Scene, who: Combatant, card: Card) -> None:
    if not makes_efforts(who):
        raise Refusal("not_now", f"{card.name} is an effort, which only a player's character who is down can make.")
    if not has_effort_left(scene, who):
        raise Refusal("not_now", f"{who.name} has made this round's effort. They can make another next round.")


def at_hand(scene: Scene, who: Combatant) -> list[str]:
    """Return the cards that need no drawing: innate actions, spells and kit."""
    return innate_cards(scene, who) + list(dict.fromkeys(who.kit))


def has_action(pack: Pack, name: str) -> bool:
    """Return whether the pack has a core action added after release 1, and not a house card with the same id."""
    card = pack.cards.get(name)
    if card is None or "innate" not in card.tags:
        return False
    if name == LEAD:
        return card.move is not None and card.move.leads
    return any(each.do == LATER_ACTIONS[name] for each in card.played_effects)


def require_action(pack: Pack, name: str) -> None:
    if not has_action(pack, name):
        raise not_in_these_rules(_MISSING_ACTIONS[name])


def not_in_these_rules(what: str) -> Refusal:
    """Build the refusal for something that the fight's pack lacks. `what` also says what to do instead."""
    return Refusal("unknown", f"The rules that this fight began with have no {what}.")


def has_effect(card: Card, name: str) -> bool:
    return any(isinstance(effect, Simple) and effect.do == name for effect in card.played_effects)


def legal(scene: Scene, play: Play) -> Prepared | None:
    try:
        return prepare(scene, play)
    except Refusal:
        return None


def is_out_of_reach(scene: Scene, play: Play) -> bool:
    """Return whether a play is refused for where its actor stands, so that moving might help."""
    try:
        prepare(scene, play)
    except Refusal as refusal:
        return refusal.kind == "out_of_reach"
    return False


def prepare(scene: Scene, play: Play) -> Prepared:
    """Check a play and work out its target and path, or refuse it. Whose turn it is goes unchecked."""
    actor = scene.combatants[play.actor]
    card, tags = check_card(scene, actor, play.card, aimed=play.aim is not None)
    prepared = Prepared(play, actor, card, tags)
    if play.target is not None and card.target != "none":
        prepared.target = scene.combatants[play.target]
    if card.move:
        prepared.to = targets.destination(scene, card, actor, prepared.target, play.to, card.move)
        if card.move.leads:
            led = targets.led(scene, actor, play.leads, prepared.to, card.move)
            prepared.play = play.model_copy(update={"leads": led.id})
    elif card.takes_a_square and play.to and prepared.target is None:
        targets.check_spot(scene, card, actor, play.to)
        prepared.spot = play.to
    elif card.target != "none":
        _check_target(scene, prepared)
    _check_options(scene, prepared)
    _check_objections(scene, actor, tags | {free_attacks.MOVING} if prepared.to else tags, prepared.target, prepared.to)
    return prepared


def require_standing(scene: Scene, who: Combatant) -> None:
    if who.role:
        raise Refusal("invalid", f"{who.name} is on no side, and takes no turns. Anyone beside them can lead them.")
    if not who.standing:
        if scene.pack.efforts and makes_efforts(who):
            when = "this round" if has_effort_left(scene, who) else "again next round"
            raise Refusal(
                "not_now", f"{who.name} is down, and takes no turns, but can make an effort {when}. See /hand."
            )
        raise Refusal("not_now", f"{who.name} {STATUS_PHRASES[who.status]}, and cannot act. See /status.")


def check_card(scene: Scene, actor: Combatant, name: str, *, aimed: bool = False) -> tuple[Card, frozenset[str]]:
    """Check all that does not depend on a target, and return the card with the play's tags."""
    work.spend(3)
    card = scene.pack.playable.get(name)
    if card and card.effort:
        _require_effort_left(scene, actor, card)
    else:
        require_standing(scene, actor)
    if card is None or not (
        "innate" in card.tags or name in actor.hand or name in actor.sheet.spells or name in actor.kit
    ):
        raise Refusal("unknown", f"{actor.name} has no {card.name if card else words(name)}. See /hand.")
    tags = card.tag_set
    if isinstance(card, Spell):
        tags |= {"spell"}
    if card.move or card.flees:
        tags |= {free_attacks.MOVING}
    if card.attack:
        tags |= {"attack", "precision"} if aimed or card.attack.aim else {"attack"}
    _check_objections(scene, actor, tags)
    body = scene.body(actor)
    if card.attack and body.weapon is None:
        raise Refusal("blocked", f"{actor.name} has no working arm to attack with. Try /defend, /move or /pass.")
    if card.attack and body.weapon and (reload := shots.needed_reload(scene, actor)):
        raise Refusal(
            "blocked", f"{actor.name}'s {body.weapon.name} is empty. Reload it, or change weapon.", card=reload
        )
    if card.only_reloads and not shots.can_reload(scene, actor):
        raise Refusal("invalid", f"{actor.name} has nothing in hand that needs reloading. Choose another action.")
    if lacks_hands_for(scene, actor, card):
        raise Refusal("blocked", f"{actor.name} has no hands, which {card.name} needs. Choose another action.")
    if "sprint" in tags and not body.can_sprint:
        raise Refusal("blocked", f"{actor.name}'s leg is too badly hurt to sprint. Try /move.")
    if card.needs and not holds(scene, card.needs, Context(actor, tags=tags)):
        raise Refusal("blocked", f"{actor.name} cannot play {card.name}: {card.needs_text}. See /hand.")
    if card.transfers and not belongings.offers(scene, actor, card.transfers):
        unused = belongings.why_no_use(scene, actor, card)
        raise Refusal("invalid", f"{actor.name} has no use for {card.name} now. {unused}")
    if card.flees and not doors.has_way_out(scene, actor):
        door = doors.barring(scene, actor, scene.grid.mask(doors.exits(scene, actor, scene.grid.floor)))
        bar = f"{doors.phrase(door)} is in the way" if door else "no path leads to the edge of the map"
        raise Refusal(
            "blocked", f"{actor.name} cannot flee: {bar}. Fight on, or /surrender.", door=door.number if door else None
        )
    if card.door and (why := doors.why_unworkable(scene, actor, card.door)):
        raise Refusal("invalid", why)
    if card.target == "none" and (why := futility.why_needless(card, actor)):
        raise Refusal("invalid", f"{card.name} would do nothing: {why}. Choose another.")
    return card, tags


def _check_objections(
    scene: Scene, actor: Combatant, tags: frozenset[str], target: Combatant | None = None, to: Square | None = None
) -> None:
    if "unblockable" in tags or not actor.standing or not may_have_rules_for(scene, actor, "on_play_attempt"):
        return
    if found := objection(scene, held_rules(scene, actor, "on_play_attempt"), tags, target, to):
        cancel, context = found
        pack = scene.pack
        cures = (cards[0] for name, cards in pack.recoveries.items() if pack.conditions[name].name == context.cause)
        raise Refusal("blocked", cancel.reason, card=context.card or next(cures, None))


def unopposed(scene: Scene, actor: Combatant, name: str, squares: list[Square]) -> list[Square]:
    """Return those of `squares` that no held card or condition stops this card from moving to."""
    _, tags = check_card(scene, actor, name)
    found = []
    for to in squares:
        work.spend(1)
        with suppress(Refusal):
            _check_objections(scene, actor, tags, to=to)
            found.append(to)
    return found


def check_weapon_subdues(scene: Scene, who: Combatant) -> None:
    weapon = scene.body(who).weapon
    if weapon and weapon.mode == "ranged":
        raise Refusal("invalid", MELEE_ONLY)


def _check_options(scene: Scene, prepared: Prepared) -> None:
    play, actor, card, target = prepared.play, prepared.actor, prepared.card, prepared.target
    check_length(play.say)
    if play.aim is not None:
        if card.attack is None or target is None:
            raise Refusal("invalid", f"{card.name} cannot be aimed. Leave out the aim.")
        location, part = split_aim(play.aim)
        if not is_place_on(scene, target, play.aim):
            places = ", ".join(map(words, scene.plan(target).locations))
            raise Refusal("unknown", f"{target.name} has no {words(part or location)}. Aim at one of: {places}.")
    check_difficulty(scene, play.difficulty)
    if card.transfers:
        belongings.check_transfer(scene, actor, card.transfers, play.transfer)
    if card.door:
        doors.chosen(scene, actor, card.door, play.door)
    if play.subdue:
        if card.attack is None or scene.body(actor).weapon is None:
            raise Refusal("invalid", MELEE_ONLY)
        check_weapon_subdues(scene, actor)
    if card.target == "none" and has_effect(card, "change_weapon"):
        choices = weapon_choices(scene, actor)
        if not choices:
            raise Refusal("unknown", f"{actor.name} has no spare weapon.")
        if play.weapon not in choices:
            spares = ", ".join(each.name for each in choices.values())
            raise Refusal("unknown", f"{actor.name} can change to: {spares}.")


def check_difficulty(scene: Scene, difficulty: int) -> None:
    if abs(difficulty) > (limit := scene.numbers.hardest_difficulty):
        raise Refusal("limit", f"A difficulty goes from +{limit} (easiest) to -{limit} (hardest).")


def _check_target(scene: Scene, prepared: Prepared) -> None:
    actor, card = prepared.actor, prepared.card
    if prepared.target is None and card.target == "ally" and actor.standing:
        prepared.target = actor
    target = prepared.target
    if target is None:
        raise Refusal("invalid", f"{card.name} needs a target. Name one with the target option.")
    targets.check_kind(scene, card, actor, target)
    reach = targets.reach_of(scene, actor, card)
    if scene.grid.reaches(actor.at, target.at, reach):
        targets.check_use(scene, card, actor, target, actor.at)
        return
    walk = scene.pack.cards[MOVE].move if actor.standing and scene.actions_left(actor) > 1 else None
    square = None
    if card.advance or walk:
        stride = movement.advance(scene, actor, card)
        if walk and not card.advance:
            stride = movement.allowance(scene, actor, walk)
        square = targets.step_into_reach(scene, card, actor, target, reach, stride)
    if square and card.advance:
        prepared.to = square
    elif square:
        move, tags = check_card(scene, actor, MOVE)
        _check_objections(scene, actor, tags, to=square)
        prepared.approach = Prepared(cached_play(actor.id, MOVE, to=square), actor, move, tags, to=square)
    else:
        targets.refuse_out_of_reach(scene, card, actor, target)
