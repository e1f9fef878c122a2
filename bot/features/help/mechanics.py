"""The card language in words, so that help tells what a rule does even where a pack's own text is out of date."""

from collections.abc import Iterable
from typing import assert_never

from bot.framework.messages.text import plain
from bot.render.describe import applicable, counted, in_turns, signed
from rules.content import language as lang
from rules.content.pack import Pack
from rules.util.terms import words

WHO: dict[lang.Selector, str] = {
    "owner": "you",
    "target": "the target",
    "adjacent_enemies": "adjacent enemies",
    "allies": "your allies",
    "around_target": "the target and all beside it",
}
TRIGGERS: dict[lang.Trigger, str] = {
    "on_play": "When played",
    "on_play_attempt": "When you try a play",
    "on_resolve": "After a play",
    "on_draw": "When drawn",
    "on_discard": "When discarded",
    "start_of_turn": "As your turn starts",
    "end_of_turn": "As your turn ends",
    "while_in_hand": "While in your hand",
}
ABOUT = {
    "owner": "",
    "target": " against you",
    "ally": " for an ally",
    "enemy": " for an enemy",
    "source": " for its source",
}


def _phrase(word: lang.State | lang.Circumstance | lang.Simple) -> str:
    match tag := word.do if isinstance(word, lang.Simple) else word.test:
        case "target_is_source":
            return "the other party is its source"
        case "moves_toward_source":
            return "you move toward its source"
        case "beside_bystander":
            return "a bystander or an object is adjacent"
        case "discarded_by_card":
            return "another card discarded it"
        case "is_standing":
            return "standing"
        case "is_bleeding":
            return "bleeding"
        case "is_injured":
            return "injured"
        case "has_shield":
            return "using a shield"
        case "is_dying":
            return "dying"
        case "can_be_roused":
            return "knocked out or collapsed, and not yet roused"
        case "has_morale":
            return "able to lose heart"
        case "target_is_owner":
            return "you are the target"
        case "target_is_ally":
            return "the target is another of your side"
        case "exhaust":
            return "the card leaves the game"
        case "end_turn":
            return "the turn ends"
        case "play_forced":
            return "play every forced dud"
        case "stabilise":
            return "try to stabilise the target"
        case "change_weapon":
            return "take up a spare weapon"
        case "reload":
            return "fill your weapon with shots"
        case "hand_over":
            return "pass a belonging to someone adjacent"
        case "take":
            return "take a weapon or item from an adjacent, beaten NPC"
        case "attempt":
            return "make the check that you named"
    assert_never(tag)


def rule_text(pack: Pack, rule: lang.Rule) -> str:
    trigger = f"On {words(rule.event)}{ABOUT[rule.about]}" if rule.event else TRIGGERS[rule.trigger]
    proviso = f", if {predicate_text(pack, rule.when)}" if rule.when else ""
    return f"{trigger}{proviso}: {_effects(pack, rule.effects)}."


def predicate_text(pack: Pack, test: lang.Predicate) -> str:
    match test:
        case lang.Combination():
            parts = [
                f"({predicate_text(pack, part)})" if isinstance(part, lang.Combination) else predicate_text(pack, part)
                for part in test.of
            ]
            joined = (" and " if test.test == "all" else " or ").join(parts)
            return f"it is not so that {joined}" if test.test == "not" else joined
        case lang.CardHasTag():
            return f"the play is tagged {words(test.tag)}"
        case lang.HoldsCard():
            return f"you hold a card tagged {words(test.tag)}"
        case lang.HasCondition():
            source = " from the target" if test.from_target else ""
            return f"{_is(test.who)} under {plain(pack.conditions[test.condition].name)}{source}"
        case lang.EventNames():
            return f"it is {words(test.name)}"
        case lang.WoundAtLeast():
            return f"its severity is {test.severity} or worse"
        case lang.ResourcePast():
            return f"{_is(test.who)} at {test.percent}% of {words(test.resource)} used or more"
        case lang.Wields():
            return f"your weapon's mode is {' or '.join(test.modes)}"
        case lang.EnemyWithin():
            return f"an enemy is within {counted(test.squares, 'square')}"
        case lang.State():
            return f"{_is(test.who)} {_phrase(test)}"
        case lang.IsDown():
            return f"{_is(test.who)} {' or '.join(map(words, test.how))}"
        case lang.Circumstance():
            return _phrase(test)
    assert_never(test)


def _is(who: lang.Party) -> str:
    return "you are" if who == "owner" else "the target is"


def _effects(pack: Pack, effects: Iterable[lang.Effect]) -> str:
    return "; ".join(_effect(pack, effect) for effect in effects) or "nothing"


def _attack(pack: Pack, attack: lang.Attack) -> str:
    details = applicable(
        (attack.hit, f"{signed(attack.hit)} to hit"),
        (attack.damage != 1, f"DP ×{attack.damage:g}"),
        (attack.bonus_damage, f"{signed(attack.bonus_damage)} damage"),
        (attack.bonus_speed, f"{signed(attack.bonus_speed)} to damage rolls a hit"),
        (attack.attacks, counted(attack.attacks or 0, "to-hit roll")),
        (attack.ignore_guard, "ignoring guard"),
        (attack.aim, f"aimed at the {words(attack.aim or '')}"),
        (attack.on_hit, f"on a hit: {_effects(pack, attack.on_hit)}"),
    )
    return f"attack {WHO[attack.who]}" + (f" ({details})" if details else "")


def _effect(pack: Pack, effect: lang.Effect) -> str:
    match effect:
        case lang.Attack():
            return _attack(pack, effect)
        case lang.Check():
            details = applicable(
                (effect.against, f"against the target's {(effect.against or '').upper()}"),
                (effect.difficulty, f"at {signed(effect.difficulty)}"),
                (effect.passed, f"passed: {_effects(pack, effect.passed)}"),
                (effect.failed, f"failed: {_effects(pack, effect.failed)}"),
            )
            return f"{effect.stat.upper()} check for {WHO[effect.who]}" + (f" ({details})" if details else "")
        case lang.Damage():
            rolls = counted(effect.speed, "damage roll")
            return f"{rolls} on {WHO[effect.who]} (DP {effect.dp}, damage {effect.damage})"
        case lang.Move():
            return applicable(
                (True, "move up to your speed" + (f" ×{effect.factor:g}" if effect.factor != 1 else "")),
                (effect.squares, f"{counted(effect.squares or 0, 'square')} at most"),
                (not effect.draws_attacks, "drawing no free attack"),
            )
        case lang.WorkDoor():
            check = f", on a {effect.stat.upper()} check" if effect.stat else ""
            return f"a door that is {effect.was} becomes {effect.becomes}{' for good' if effect.breaks else ''}{check}"
        case lang.Push():
            return f"push {WHO[effect.who]} {counted(effect.squares, 'square')}"
        case lang.AddGuard():
            return f"{signed(effect.amount)} guard for {WHO[effect.who]}"
        case lang.AddCondition():
            lasting = f" for {in_turns(pack, effect.ticks)}" if effect.ticks else ""
            return f"{plain(pack.conditions[effect.condition].name)} on {WHO[effect.who]}{lasting}"
        case lang.RemoveCondition():
            return f"take {plain(pack.conditions[effect.condition].name)} off {WHO[effect.who]}"
        case lang.ChangeResource():
            return f"{signed(effect.amount)} {words(effect.resource)} for {WHO[effect.who]}"
        case lang.DealCard():
            return f"deal {plain(pack.playable[effect.card].name)} to {WHO[effect.who]}"
        case lang.Draw():
            return f"draw {counted(effect.count, 'card')} for {WHO[effect.who]}"
        case lang.Discard():
            tagged = f" tagged {words(effect.tag)}" if effect.tag else ""
            unforced = ", if not forced" if effect.spares_forced else ""
            return f"discard {counted(effect.count, 'card')}{tagged} held by {WHO[effect.who]}{unforced}"
        case lang.Modify():
            return applicable(
                (effect.hit, f"{signed(effect.hit)} to hit"),
                (effect.guard, f"{signed(effect.guard)} guard"),
                (effect.damage != 1, f"DP ×{effect.damage:g}"),
            )
        case lang.CancelPlay():
            return "the play is refused"
        case lang.Stanch():
            return f"stop the bleeding of {WHO[effect.who]}"
        case lang.HoldBleeding():
            return f"no blood is lost by {WHO[effect.who]} as the turn ends"
        case lang.ResistDeath():
            return f"{signed(effect.amount)} to the next check against death of {WHO[effect.who]}"
        case lang.Rouse():
            return f"get {WHO[effect.who]} up, with pain and trauma at {effect.percent}% at most"
        case lang.Protect():
            spells = ", and so are harmful spells at them alone" if effect.spells else ""
            return f"attacks on the target are made against you, with {signed(effect.guard)} guard{spells}"
        case lang.LayTerrain():
            around = f", and within {effect.radius}" if effect.radius else ""
            lasts = f", for {counted(effect.lasts, 'round')}" if effect.lasts else ""
            return f"lay {plain(pack.terrain[effect.terrain].name.lower())} under {WHO[effect.who]}{around}{lasts}"
        case lang.Emit():
            return f"signal {words(effect.name)} for {WHO[effect.who]}"
        case lang.LeaveFight():
            return f"you have {effect.how}"
        case lang.Branch():
            otherwise = f", or else ({_effects(pack, effect.otherwise)})" if effect.otherwise else ""
            return f"if {predicate_text(pack, effect.when)} ({_effects(pack, effect.then)}){otherwise}"
        case lang.Repeat():
            return f"{counted(effect.times, 'time')} ({_effects(pack, effect.effects)})"
        case lang.Simple():
            return _phrase(effect)
    assert_never(effect)
