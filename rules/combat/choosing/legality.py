"""Whether a play is allowed. It is settled before anything changes, so a refused play costs nothing."""

from contextlib import suppress
from dataclasses import dataclass

from rules.combat.aid import lacks_hands_for
from rules.combat.aims import is_place_on, split_aim
from rules.combat.cards import held_rules, may_have_rules_for, objection
from rules.combat.choosing import futility
from rules.combat.equipment import belongings, shots
from rules.combat.equipment.gear import weapon_choices
from rules.combat.fight import Context
from rules.combat.map import doors, movement
from rules.combat.map.obstacles import check_ground, check_square, refuse_at_a_door, screen
from rules.combat.predicates import holds
from rules.combat.words import check_length
from rules.content.definitions import Card, Spell
from rules.content.language import Move, Simple
from rules.content.pack import Pack
from rules.model.commands import DEFEND_ALLY, FIRST_AID, LEAD, MOVE, Play, cached_play
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util import work
from rules.util.grid import DOOR_COST, distance, square_name
from rules.util.numbers import floor
from rules.util.refusal import Refusal
from rules.util.terms import Square, Status, words

LATER_ACTIONS = {FIRST_AID: "stanch", DEFEND_ALLY: "protect"}  # each with a verb that no earlier pack could use
_MISSING_ACTIONS = {
    FIRST_AID: "first aid. Use /stabilise for the dying",
    DEFEND_ALLY: "defending of another. Use a plain /defend",
    LEAD: "leading. The GM can move them with /gm place",
}
_USELESS_ON_OBJECTS = {
    "check", "if", "add_condition", "remove_condition", "change_resource", "deal_card", "stanch", "rouse"
}  # fmt: skip
_WANTED = {"dying": "someone who is dying", "ally": "a standing ally"}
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


def reach_of(scene: Scene, who: Combatant, card: Card) -> int:
    return card.range or (weapon.range if (weapon := scene.body(who).weapon) else 1)


def has_effect(card: Card, name: str) -> bool:
    return any(isinstance(effect, Simple) and effect.do == name for effect in card.played_effects)


def legal(scene: Scene, play: Play) -> Prepared | None:
    try:
        return prepare(scene, play)
    except Refusal:
        return None


def prepare(scene: Scene, play: Play) -> Prepared:
    """Check a play and work out its target and path, or refuse it. Whose turn it is goes unchecked."""
    actor = scene.combatants[play.actor]
    card, tags = check_card(scene, actor, play.card, aimed=play.aim is not None)
    prepared = Prepared(play, actor, card, tags)
    if play.target is not None and card.target != "none":
        prepared.target = scene.combatants[play.target]
    if card.move:
        prepared.to = _destination(scene, prepared, card.move)
        if card.move.leads:
            prepared.play = play.model_copy(update={"leads": _led(scene, prepared, prepared.to, card.move).id})
    elif card.takes_a_square and play.to and prepared.target is None:
        _check_spot(scene, prepared, play.to)
    elif card.target != "none":
        _check_target(scene, prepared)
    _check_options(scene, prepared)
    _check_objections(scene, actor, tags | {movement.MOVING} if prepared.to else tags, prepared.target, prepared.to)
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
        tags |= {movement.MOVING}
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
        raise Refusal("invalid", f"{actor.name} has no use for {card.name} now. {card.text}")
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


def suits(card: Card, actor: Combatant, target: Combatant) -> bool:
    """Return whether a combatant is the right kind of target for a card, distance aside."""
    match card.target:
        case "dying":
            return target.downfall == "dying"
        case "ally":
            return target.standing and target.side == actor.side
        case "anyone":
            return target.present
        case "enemy" | "square":
            return target.present and target is not actor
        case "none":
            return False


def is_for_helping(card: Card) -> bool:
    """Return whether a card is for a friend in need, who may be down."""
    return card.target == "dying" or (card.target == "anyone" and card.suits is not None)


def fits(scene: Scene, card: Card, actor: Combatant, target: Combatant) -> bool:
    """Return whether a target passes both `suits` and the card's own `suits` predicate."""
    return suits(card, actor, target) and (
        card.suits is None or holds(scene, card.suits, Context(actor, target=target))
    )


def _check_target(scene: Scene, prepared: Prepared) -> None:
    actor, card = prepared.actor, prepared.card
    if prepared.target is None and card.target == "ally" and actor.standing:
        prepared.target = actor
    target = prepared.target
    if target is None:
        raise Refusal("invalid", f"{card.name} needs a target. Name one with the target option.")
    if not suits(card, actor, target):
        wanted = _WANTED.get(card.target, "someone else in the fight")
        raise Refusal("invalid", f"{card.name} cannot be used on {target.name} ({target.status}). Choose {wanted}.")
    effects = card.played_effects
    if target.role == "object" and effects and all(each.do in _USELESS_ON_OBJECTS for each in effects):
        raise Refusal("invalid", f"{card.name} is no use on an object. Attack it, push it or lead it.")
    if not fits(scene, card, actor, target):
        raise Refusal("invalid", f"{card.name} is no use on {target.name}. It is for {card.suits_text}.")
    reach = reach_of(scene, actor, card)
    if scene.grid.reaches(actor.at, target.at, reach):
        _check_use(scene, prepared, target, actor.at)
        return
    walk = scene.pack.cards[MOVE].move if actor.standing and scene.actions_left(actor) > 1 else None
    square = None
    if card.advance or walk:
        stride = floor(scene.body(actor).speed * card.advance)
        if walk and not card.advance:
            stride = movement.allowance(scene, actor, walk)
        square = _step_into_reach(scene, prepared, target, reach, stride)
    if square and card.advance:
        prepared.to = square
    elif square:
        move, tags = check_card(scene, actor, MOVE)
        _check_objections(scene, actor, tags, to=square)
        prepared.approach = Prepared(cached_play(actor.id, MOVE, to=square), actor, move, tags, to=square)
    else:
        refuse_at_a_door(scene, actor, target.at, target.name)
        if (gap := distance(actor.at, target.at)) > reach:
            remedy = "Close in with /move or /sprint" if actor.standing else "Choose someone nearer"
            why = f"{target.name} is {gap} squares away, and {card.name} reaches {reach}. {remedy}."
        elif not actor.standing:
            why = f"{target.name} is behind {screen(scene, actor.at, target.at)}. Choose someone in sight."
        elif reach > 1:
            why = f"No clear shot: {target.name} is behind {screen(scene, actor.at, target.at)}."
        else:
            why = f"{target.name} is behind {screen(scene, actor.at, target.at)}. Get round it with /move or /sprint."
        raise Refusal("out_of_reach", why, target=target.id)


def _check_spot(scene: Scene, prepared: Prepared, spot: Square) -> None:
    actor, card, name = prepared.actor, prepared.card, square_name(spot)
    if not (scene.grid.contains(spot) and spot not in scene.grid.opaque):  # a pit may be aimed at, but no wall
        check_ground(scene, spot)
    if (gap := distance(actor.at, spot)) > (reach := reach_of(scene, actor, card)):
        raise Refusal("out_of_reach", f"{name} is {gap} squares away, and {card.name} reaches {reach}. Aim nearer.")
    if not scene.grid.in_sight(actor.at, spot):
        raise Refusal("out_of_reach", f"{name} is behind {screen(scene, actor.at, spot)}. Choose a square in sight.")
    if why := futility.why_futile_at(scene, card, spot):
        raise Refusal("invalid", f"{card.name} would do nothing: {why}. Choose another square.")
    prepared.spot = spot


def _step_into_reach(scene: Scene, prepared: Prepared, target: Combatant, reach: int, stride: int) -> Square | None:
    """Return the safest step that serves a play, or None if none reaches. Refuse if every one would spoil it."""
    actor, card = prepared.actor, prepared.card
    shunned = futility.shunned(scene, card, actor, target, reach)
    square = movement.into_reach(scene, actor, target.at, reach, stride, shunned)
    if square:
        _check_use(scene, prepared, target, square)
    elif shunned and (spoilt := movement.into_reach(scene, actor, target.at, reach, stride)):
        _check_use(scene, prepared, target, spoilt)
        raise Refusal(
            "out_of_reach",
            f"{card.name} would catch {actor.name} too, from every square within a move that reaches {target.name}. "
            "Move first, or choose another target.",
            target=target.id,
        )
    return square


def _check_use(scene: Scene, prepared: Prepared, target: Combatant, at: Square) -> None:
    if why := futility.why_futile(scene, prepared.card, prepared.actor, target, at):
        raise Refusal("invalid", f"{prepared.card.name} would do nothing: {why}. Choose another target or action.")


def _led(scene: Scene, prepared: Prepared, to: Square, move: Move) -> Combatant:
    actor, wanted = prepared.actor, prepared.play.leads
    able = [each for each in movement.leadable(scene, actor) if wanted in (None, each.id)]
    if not able:
        raise Refusal("invalid", f"{actor.name} can lead only a bystander or an object that is beside them. See /map.")
    led, square = able[0], square_name(to)
    follows = movement.follows_to(scene, actor, led, to, movement.allowance(scene, actor, move))
    if follows is None:
        raise Refusal("invalid", f"{led.name} has no way to a free square beside {square}. Choose another square.")
    if follows == led.at:
        raise Refusal(
            "invalid",
            f"{led.name} would stay on {square_name(led.at)}, which is beside {square} already. "
            f"Choose a square farther from {led.name}, or make a plain /move first.",
        )
    return led


def _destination(scene: Scene, prepared: Prepared, move: Move) -> Square:
    actor, card, target, to = prepared.actor, prepared.card, prepared.target, prepared.play.to
    squares = movement.allowance(scene, actor, move)
    if to is None:
        if target is None or not suits(card, actor, target):
            raise Refusal("invalid", f"{card.name} needs a square such as C4, or someone in the fight to move toward.")
        if move.leads and target in movement.leadable(scene, actor):
            raise Refusal("invalid", f"Say where to lead {target.name}, as in /move to:C4 lead:{target.name}.")
        if (to := movement.toward(scene, actor, target.at, squares, draws_attacks=move.draws_attacks)) is None:
            refuse_at_a_door(scene, actor, target.at, target.name)
            raise Refusal("invalid", f"{actor.name} can get no nearer to {target.name}. Choose another action.")
        return to
    check_square(scene, to, actor)
    if to == actor.at:
        raise Refusal("invalid", f"{actor.name} is on {square_name(to)} already. Choose another square.")
    if movement.hazards_entered(scene, actor, to, squares) is None:
        refuse_at_a_door(scene, actor, to, square_name(to))
        dear = sorted({f"{each.name.lower()} costs {each.cost}" for each in scene.ground.values() if each.cost > 1})
        if any(door.state == "shut" for door in scene.encounter.doors):
            dear.append(f"a shut door costs {DOOR_COST} more")
        raise Refusal(
            "out_of_reach",
            f"{square_name(to)} is out of reach: {card.name} takes {actor.name} up to {squares} squares from "
            f"{square_name(actor.at)}, round walls and enemies{''.join(f'; {each}' for each in dear)}. "
            "Choose a nearer square.",
        )
    return to
