"""Carries out the effects of the card language."""

from collections.abc import Iterable
from dataclasses import replace
from typing import assert_never

from rules.combat import aid, attacks, cards, conditions, wounds
from rules.combat.checks import check, effect_reasons, roll_check
from rules.combat.equipment import belongings, gear, shots
from rules.combat.fight import Context, Fight
from rules.combat.map import doors, free_attacks, movement, pushing
from rules.combat.predicates import holds
from rules.content import language
from rules.content.language import Effect, Rule, Selector
from rules.model.events import CardPlayed, CardsDiscarded, DeathResisted, GuardRaised, Protecting, Signal, TurnLost
from rules.model.marks import Applied
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util import work
from rules.util.terms import Square


def fire(fight: Fight, rule: Rule, context: Context) -> None:
    work.spend(1)
    if holds(fight, rule.when, context):
        run(fight, rule.effects, context)


def run(fight: Fight, effects: Iterable[Effect], context: Context) -> None:
    fight.nesting += 1
    for effect in effects:
        if not (context.owner.present if context.effort else context.owner.standing):
            break
        fight.spend(context.cause)
        _apply(fight, effect, context)
    fight.nesting -= 1


def announce_play(fight: Fight, context: Context, name: str, say: str = "") -> None:
    """Announce a card, and discard it (where its `exhaust` finds it) or use it up if it is an item."""
    who = context.owner
    if name in who.hand:
        who.hand, who.discards = cards.without(who.hand, name), (*who.discards, name)
    elif name in who.kit:
        gear.use_up(who, name)
    serial = fight.next_serial(f"play {name}")
    other = context.target.id if context.target else None
    fight.emit(CardPlayed(who.id, other, name, context.driver, say, serial=serial, at=context.spot))


def select(scene: Scene, selector: Selector, context: Context) -> list[Combatant]:
    owner, target = context.owner, context.target
    match selector:
        case "owner":
            return [owner]
        case "target":
            return [target] if target else []
        case "allies":
            return scene.allies(owner)
        case "adjacent_enemies":
            return [enemy for enemy in scene.enemies(owner) if scene.grid.reaches(owner.at, enemy.at, 1)]
        case "around_target":
            centre = target.at if target else context.spot
            return [o for o in scene.combatants if centre and o.standing and scene.grid.is_near(o.at, centre)]


def spot_for(effect: language.LayTerrain, context: Context) -> Square | None:
    """Return the square on which terrain falls in place of a target's, if the card was aimed at one."""
    return context.spot if effect.who == "target" and context.target is None else None


def _apply(fight: Fight, effect: Effect, context: Context) -> None:
    owner = context.owner
    match effect.do:
        case (
            "exhaust"
            | "end_turn"
            | "play_forced"
            | "stabilise"
            | "change_weapon"
            | "attempt"
            | "hand_over"
            | "take"
            | "reload"
        ):
            _apply_simple(fight, effect, context)
        case "move":
            if context.play and context.to:
                squares, led = movement.allowance(fight, owner, effect), context.play.leads
                movement.move(fight, owner, context.to, draws_attacks=effect.draws_attacks, squares=squares)
                if effect.leads and led is not None:
                    movement.lead(fight, owner, fight.combatants[led], squares)
        case "lay_terrain" if spot := spot_for(effect, context):
            movement.lay_around(fight, owner, spot, effect)
        case "work_door":
            doors.work_on(fight, owner, effect, context.play.door if context.play else None, context.cause)
        case "leave_fight":
            goes = effect.how != "fled" or (
                doors.has_way_out(fight, owner) and free_attacks.break_away(fight, owner, None)
            )
            if goes and owner.standing:
                conditions.leave_fight(fight, owner, effect.how)
        case "if":
            run(fight, effect.then if holds(fight, effect.when, context) else effect.otherwise, context)
        case "repeat":
            for _ in range(effect.times):
                run(fight, effect.effects, context)
        case "modify" | "cancel_play":
            pass  # read where they matter: in attacks, and in legality
        case _:
            for who in select(fight, effect.who, context):
                if who.present and who.id not in context.evaded:
                    _apply_to(fight, effect, context, who)


Aimed = (
    language.Attack
    | language.Check
    | language.Damage
    | language.Push
    | language.LayTerrain
    | language.AddGuard
    | language.AddCondition
    | language.RemoveCondition
    | language.ChangeResource
    | language.DealCard
    | language.Draw
    | language.Discard
    | language.Stanch
    | language.HoldBleeding
    | language.ResistDeath
    | language.Rouse
    | language.Protect
    | language.Emit
)


def _apply_to(fight: Fight, effect: Aimed, context: Context, who: Combatant) -> None:
    owner, cause = context.owner, context.cause
    match effect.do:
        case "attack":
            if _can_strike(fight, owner, who):
                play = context.play
                aim = play.aim if play and who is context.target else None
                struck = aid.protector_of(fight, who, owner) or who
                subdue, card = bool(play and play.subdue), context.card or ""
                landed = attacks.make_attack(fight, owner, who, effect, cause, aim, subdue=subdue, card=card)
                if landed and effect.on_hit:
                    run(fight, effect.on_hit, replace(context, target=struck))
        case "check":
            other = context.target if who is owner else owner
            opponent = other.id if other and effect.against else None
            reasons = effect_reasons(fight, effect, who, other)
            passed = roll_check(fight, who, effect.stat, cause, reasons, occasion="card", opponent=opponent)
            then = context if who is owner else replace(context, target=who)
            run(fight, effect.passed if passed else effect.failed, then)
        case "damage":
            attacks.strike(fight, owner, who, effect, cause, context.card or "")
        case "push":
            pushing.push(fight, owner, who, effect.squares)
        case "lay_terrain":
            movement.lay_around(fight, owner, who.at, effect)
        case "add_guard":
            who.braced += effect.amount
            fight.emit(GuardRaised(who.id, effect.amount))
        case "add_condition":
            fresh = who is owner and context.play is not None
            conditions.add_condition(fight, who, Applied(effect.condition, effect.ticks, owner.id, fresh))
            conditions.review(fight, who)
        case "remove_condition":
            conditions.remove_condition(fight, who, effect.condition)
            conditions.review(fight, who)
        case "change_resource":
            conditions.change_resource(fight, who, effect.resource, effect.amount, cause)
        case "deal_card":
            cards.deal(fight, who, effect.card)
        case "draw":
            cards.draw(fight, who, effect.count)
        case "discard":
            cards.discard(fight, who, cards.discarded_by(fight, who, effect), by_card=True)
        case "stanch":
            aid.stanch(fight, owner, who)
        case "hold_bleeding":
            who.holds_bleeding = who.standing
        case "resist_death":
            if who.downfall == "dying" and effect.amount > who.resists_death:
                who.resists_death = effect.amount
                fight.emit(DeathResisted(who.id, effect.amount))
        case "rouse":
            aid.rouse(fight, owner, who, effect.percent)
        case "protect":
            if who is not owner:
                owner.protects, owner.takes_spells = (who.id, effect.guard), effect.spells
                fight.emit(Protecting(owner.id, who.id, effect.guard))
        case "emit":
            fight.emit(Signal(who.id, effect.name))
        case _:
            assert_never(effect)


def _can_strike(scene: Scene, attacker: Combatant, defender: Combatant) -> bool:
    """Return whether a rule's attack is allowed. It obeys reach, and conditions such as a charm."""
    weapon = scene.body(attacker).weapon
    if weapon is None or defender is attacker or not scene.grid.reaches(attacker.at, defender.at, weapon.range):
        return False
    return not cards.is_prevented(scene, attacker, free_attacks.ATTACK_TAGS, defender)


def _apply_simple(fight: Fight, effect: language.Simple, context: Context) -> None:
    owner, play = context.owner, context.play
    match effect.do:
        case "exhaust":
            if context.card:
                in_hand = play is None and not isinstance(context.event, CardsDiscarded)
                cards.exhaust(fight, owner, context.card, from_hand=in_hand)
        case "end_turn":
            if (turn := fight.encounter.turn_of(owner)) and not turn.over:
                turn.over = True
                if play is None:
                    fight.emit(TurnLost(owner.id, context.cause))
        case "play_forced":
            for name in cards.forced_duds(fight, owner):
                if name in owner.hand:
                    card = fight.pack.cards[name]
                    dud = replace(context, cause=card.name, card=name, tags=card.tag_set)
                    announce_play(fight, dud, name)
                    for rule in card.triggers.get("on_play", ()):
                        fire(fight, rule, dud)
        case "stabilise":
            if context.target:
                wounds.stabilise(fight, owner, context.target)
        case "change_weapon":
            if play and play.weapon and play.weapon in gear.weapon_choices(fight, owner):
                gear.change_weapon(fight, owner, play.weapon)
        case "reload":
            shots.reload(fight, owner)
        case "hand_over" | "take":
            if play and play.transfer and play.transfer.is_among(belongings.offers(fight, owner, effect.do)):
                belongings.hand_over(fight, owner, effect.do, play.transfer)
        case "attempt":
            if play and play.stat:
                check(fight, owner, play.stat, "", play.difficulty)
        case _:
            assert_never(effect.do)
