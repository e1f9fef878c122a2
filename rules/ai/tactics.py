"""How a combatant with nobody to run it takes its turn. It rolls no dice to choose."""

from collections.abc import Iterator

from rules.ai.candidates import Candidates
from rules.ai.damage_estimate import TURN
from rules.ai.doors import nearest_by_path, opening_toward
from rules.ai.objectives import Objectives, Route, breaking_through
from rules.ai.positioning import MAX_TARGETS, Positioning
from rules.ai.scoring import Scorer
from rules.ai.support_value import sturdiness
from rules.ai.terrain_value import Blaze
from rules.combat.cards import forced_duds
from rules.combat.choosing.choices import can_play, closing_in
from rules.combat.choosing.legality import Prepared, legal
from rules.combat.choosing.targets import fits, reach_of
from rules.combat.conditions import has_lost_heart, will_give_up
from rules.combat.equipment import shots
from rules.combat.equipment.gear import expendable
from rules.combat.fight import Context, Fight
from rules.combat.map.doors import is_walled_off
from rules.combat.plays import perform
from rules.combat.predicates import holds
from rules.content.definitions import Card
from rules.model.body import examine
from rules.model.commands import ATTACK, CHANGE_WEAPON, DEFEND, FLEE, MOVE, PASS, SPRINT, STABILISE, Play, cached_play
from rules.model.scene import Scene
from rules.model.state import Combatant, Turn
from rules.util import work
from rules.util.grid import distance

CHOICE_WORK = 20_000  # the work that one choice may take
HUMANLIKE = "humanlike"  # the tag of cards that a body without arms shuns
ABSENT_LOYALTY = 2  # the least, for the character of a player who is away


def take_action(fight: Fight, turn: Turn, *, stay: bool = False) -> None:
    """Make one play, or else end the turn. With `stay`, only plays that do not move are considered."""
    if prepared := _choose_in_time(fight, fight.combatants[turn.who], stay):
        perform(fight, prepared, turn, "tactics")
    else:
        turn.over = True


def _choose_in_time(fight: Fight, who: Combatant, stay: bool) -> Prepared | None:
    """Choose a play within a limit of work. If house rules make that too slow, choose by habit."""
    if not fight.by_habit:
        try:
            with work.limit(CHOICE_WORK):
                return choose(fight, who, stay=stay)
        except work.Exhausted:
            fight.by_habit = True
    return choose(fight, who, stay=stay, by_habit=True)


def choose(scene: Scene, who: Combatant, *, stay: bool = False, by_habit: bool = False) -> Prepared | None:
    plan = _Plan(scene, who, stay=stay, by_habit=by_habit)
    return next(filter(None, map(plan.allowed, plan.ranked_plays())), None)


class _Plan:
    def __init__(self, scene: Scene, who: Combatant, *, stay: bool, by_habit: bool) -> None:
        self.scene, self.who, self.stay = scene, who, stay
        pack = scene.pack
        self.tactics = pack.tactics_of(who.sheet)
        if by_habit:
            self.tactics = self.tactics.model_copy(update={"by_habit": True})
        self.is_player = not who.npc and who.owner is not None
        if self.is_player:
            self.tactics = self.tactics.model_copy(update={"loyalty": max(self.tactics.loyalty, ABSENT_LOYALTY)})
        self.enemies = sorted(scene.enemies(who), key=lambda enemy: distance(who.at, enemy.at))
        self.enemies.sort(key=lambda enemy: is_walled_off(scene, who, enemy))
        self.has_spare_action = scene.actions_left(who) > 1
        names = self._repertoire()
        self.cards: dict[str, Card] = {}
        self.quick: dict[str, Card] = {}
        self.situational: dict[str, Card] = {}
        # The reusable attacks, which decide how near to go. Items do not count, since they run out.
        self.blows: dict[str, Card] = {}
        self.reach = 1
        playable, purposes = pack.playable, pack.purposes
        for name in names:
            card = playable[name]
            if name in purposes:
                self.situational[name] = card
                continue
            self.cards[name] = card
            if "quick" in card.tags:
                self.quick[name] = card
            elif card.target == "enemy" and name not in who.kit:
                self.blows[name] = card
                self.reach = max(self.reach, reach_of(scene, who, card))
        self.candidates = Candidates(scene, who, self.tactics, self.enemies)
        self.blaze = Blaze(scene, who)
        heeds_goals = scene.encounter.goals and (not self.tactics.by_habit or has_lost_heart(who))
        self.objectives = Objectives(scene, who) if heeds_goals else None
        self.focus = self._focus(self.objectives) if self.objectives else []
        self.quarry = self.focus or self._quarry()
        self._scorer: Scorer | None = None
        self._in_reach: dict[int, list[Combatant]] = {}
        work.spend(3 + (len(names) + len(scene.combatants)) // 5)

    def _get_scorer(self) -> Scorer:
        if self._scorer is None:
            attacks = any(card.attack for card in self.cards.values())
            may_aim = attacks and can_play(self.scene, self.who, ATTACK, aimed=True)
            self._scorer = Scorer(self.scene, self.who, self.tactics, may_aim=may_aim)
        return self._scorer

    def _repertoire(self) -> list[str]:
        pack, who = self.scene.pack, self.who
        if self.tactics.by_habit:
            return [ATTACK]
        names = [*who.hand, *who.sheet.spells, *pack.innate_choices, *expendable(who)]
        shunned = self.tactics.shuns if who.sheet.body in pack.bodies_with_arms else [*self.tactics.shuns, HUMANLIKE]
        for tag in shunned:
            names = [name for name in names if tag not in pack.playable[name].tags]
        return names

    def allowed(self, play: Play) -> Prepared | None:
        prepared = legal(self.scene, play)
        if prepared and self.objectives and prepared.ends_on and not self.objectives.lets_go_to(prepared.ends_on):
            return None
        if prepared and prepared.card.move and prepared.ends_on and self.blaze.forbids(prepared.ends_on):
            return None
        if prepared and self.stay and (prepared.card.flees or prepared.ends_on):
            return None
        return prepared

    def _focus(self, objectives: Objectives) -> list[Combatant]:
        """Return the foes whom the goals single out. An adjacent foe is left for a far one only when time is short."""
        marks = objectives.marks()
        threats = [enemy for enemy in objectives.threats() if not will_give_up(self.scene, enemy)]
        if marks and (self._has_blow_at(marks) or (objectives.is_pressed and self._can_close_on(marks))):
            return marks
        if threats and self._has_blow_at(threats):
            return threats
        if self.candidates.engaged:
            return []
        return next((each for each in (marks, threats) if self._can_close_on(each)), [])

    def _can_close_on(self, foes: list[Combatant]) -> bool:
        return any(map(self.allowed, self._closing_on(foes[:MAX_TARGETS])))

    def _quarry(self) -> list[Combatant]:
        """Return the enemies to strike at. Those about to give up are skipped while another can be struck."""
        wanted = [enemy for enemy in self.enemies if not will_give_up(self.scene, enemy)]
        if self.tactics.hunts and wanted:
            wanted = [min(wanted, key=lambda enemy: sturdiness(self.scene, enemy))]
        return wanted if len(wanted) == len(self.enemies) or self._has_blow_at(wanted) else self.enemies

    def _has_blow_at(self, wanted: list[Combatant]) -> bool:
        blows = (
            self._play(name, target)
            for name, card in self.blows.items()
            for target in self._near(wanted, reach_of(self.scene, self.who, card))
            or self._within_a_move(card, wanted, walking=self.has_spare_action)
        )
        return any(map(self.allowed, blows))

    def ranked_plays(self) -> Iterator[Play]:
        """Yield plays from the best down. Each is worked out only if all before it turn out to be illegal."""
        scene, who, tactics = self.scene, self.who, self.tactics
        yield from map(self._play, forced_duds(scene, who))
        is_needed = self.objectives and self.objectives.zone
        if tactics.flees_when and not is_needed and holds(scene, tactics.flees_when, Context(who)):
            yield self._play(FLEE)
        yield from self._first_aid()
        if self.objectives:
            yield from self.objectives.moves()
        yield from self._recovering()
        yield from self._rearming()
        if shots.is_empty(scene, who):
            yield from self._loaded_spares()
            yield from self._reloading()
        position = Positioning(scene, who, tactics, self.enemies, self.quarry, self.reach, self.blaze)
        if not self.enemies:  # play goes on, for the sake of foes who have yet to come
            yield from position.out_of_hazard()
            yield self._play(PASS)
            return
        if tactics.by_habit:
            yield from self._closing_on(self.quarry)
            yield from position.out_of_hazard()
            yield self._play(PASS)
            return
        is_set = self.has_spare_action and position.can_strike_from(who.at)
        held_up = self.objectives and self.objectives.has_destination  # any ground given would have to be made up
        if is_set and not held_up:
            yield from position.backing_away(self.cards)
        if scene.encounter.terrain and (not held_up or position.is_in_hazard()):
            yield from position.better_ground(has_spare_action=self.has_spare_action)
        if is_set:
            yield from self._best(self.quick, at_once=True)
        yield from self._best(self.cards)
        if not self._waits():
            yield from self._closing_on(self.quarry)
        yield from position.out_of_hazard()
        if self.has_spare_action:
            yield from self._best(self.quick, at_once=True)
        yield from self._reloading()
        yield self._play(DEFEND)
        yield self._play(PASS)

    def _play(self, card: str, target: Combatant | None = None, aim: str | None = None) -> Play:
        return cached_play(self.who.id, card, target.id if target else None, aim)

    def _first_aid(self) -> Iterator[Play]:
        """Yield tries to stabilise. An absent player always does; others only when unengaged and it cannot wait."""
        scene, who = self.scene, self.who
        if not (self.is_player or self.tactics.stabilises) or not (dying := self._dying_friends()):
            return
        if self.is_player:
            dying.sort(key=lambda ally: distance(who.at, ally.at))
        elif self.candidates.engaged:
            return
        for ally in sorted(dying, key=lambda ally: -ally.dying_turns):
            if self.is_player or ally.dying_turns + 1 >= scene.numbers.dying_grace:
                yield self._play(STABILISE, ally)

    def _dying_friends(self) -> list[Combatant]:
        return [other for other in self.scene.combatants if other.downfall == "dying" and other.side == self.who.side]

    def _recovering(self) -> Iterator[Play]:
        """Yield the quick actions that undo what an injury has done, such as standing up. Even habit does these."""
        pack = self.scene.pack
        for applied in self.who.applied:
            yield from map(self._play, pack.recoveries.get(applied.condition, ()))

    def _rearming(self) -> Iterator[Play]:
        """Yield a change to the heaviest usable spare weapon, when wounds have left them bare-handed."""
        pack, who = self.scene.pack, self.who
        if who.bare_handed or not who.sheet.spare_weapons or self.scene.body(who).weapon is not pack.unarmed:
            return
        yield from self._taking_up(who.sheet.spare_weapons)

    def _taking_up(self, spares: list[str]) -> Iterator[Play]:
        pack, who = self.scene.pack, self.who
        for name in sorted(spares, key=lambda name: -pack.weapons[name].damage):
            if examine(pack, who.sheet.model_copy(update={"weapon": name}), who.wounds).weapon is pack.weapons[name]:
                yield Play(actor=who.id, card=CHANGE_WEAPON, weapon=name)

    def _loaded_spares(self) -> Iterator[Play]:
        """Yield a change to a spare that can strike in this turn. A weapon written in the sheet would be lost by it."""
        scene, who = self.scene, self.who
        if self.has_spare_action and isinstance(who.sheet.weapon, str):
            ready = [name for name, left in dict(reversed(shots.in_spares(scene, who))).items() if left != 0]
            yield from self._taking_up(
                [name for name in ready if self._near(self.quarry, scene.pack.weapons[name].range)]
            )

    def _reloading(self) -> Iterator[Play]:
        if shots.can_reload(self.scene, self.who) and (card := self.scene.pack.reloading):
            yield self._play(card)

    def _waits(self) -> bool:
        """Return whether to let the foe come: time is on their side, no goal is at stake, and nobody attacks them."""
        if self.objectives and self.objectives.is_shut_in:  # their place is at the door
            return True
        return bool(self.objectives and self.objectives.can_wait) and not (self.focus or self.who.recent_attacks)

    def _best(self, cards: dict[str, Card], *, at_once: bool = False) -> Iterator[Play]:
        """Yield the plays worth making, the best first. `at_once` is for a spare action, which allows no walking."""
        scene, who = self.scene, self.who
        walking = self.has_spare_action and not at_once
        scorer = self._get_scorer()
        options = []
        for name, card in cards.items():
            if card.move or (card.needs and not holds(scene, card.needs, Context(who, tags=card.tag_set))):
                continue
            # A turn is not given up for a trifle, when it could be spent closing in.
            least = 0 if at_once or name in self.blows or card.attack else TURN / 2
            for target in self._targets(card, walking=walking):
                if card.suits is None or target is None or fits(scene, card, who, target):
                    worth = scorer.of(name, card, target)
                    if worth.value > least:
                        options.append((worth.value, name, target, worth.aim))
        to_beat = max([option[0] for option in options], default=0)
        for name, card in self.situational.items():
            if not at_once or "quick" in card.tags:
                for target in self.candidates.targets(name, card, to_beat, walking=walking):
                    if self.focus and target.side != who.side and target not in self.focus:
                        continue
                    worth = scorer.of(name, card, target)
                    if worth.value > (0 if at_once else TURN / 2):
                        options.append((worth.value, name, target, worth.aim))
        for _, name, target, aim in sorted(options, key=lambda option: -option[0]):
            yield self._play(name, target, aim)

    def _targets(self, card: Card, *, walking: bool) -> list[Combatant] | list[None]:
        kind = card.target
        if kind == "none":
            return [None]
        scene, who = self.scene, self.who
        reach, foes = reach_of(scene, who, card), []
        if kind in ("enemy", "anyone"):
            if reach not in self._in_reach:
                self._in_reach[reach] = self._near(self.quarry, reach)
            foes = self._in_reach[reach] or self._within_a_move(card, self.quarry, walking=walking)
        if kind == "enemy":
            return foes
        friends = self._dying_friends() if kind == "dying" else [who, *scene.allies(who)]
        return foes + [friend for friend in friends if scene.grid.reaches(who.at, friend.at, reach)]

    def _near(self, foes: list[Combatant], reach: int) -> list[Combatant]:
        work.spend(len(foes) // 4)
        near, grid, at = [], self.scene.grid, self.who.at
        for foe in foes:
            if grid.reaches(at, foe.at, reach):
                near.append(foe)
                if len(near) == MAX_TARGETS:
                    break
        return near

    def _within_a_move(self, card: Card, foes: list[Combatant], *, walking: bool) -> list[Combatant]:
        scene, who = self.scene, self.who
        if not (stride := scene.body(who).speed * (card.advance or (1 if walking else 0))):
            return []
        reach = reach_of(scene, who, card) + stride
        return [foe for foe in foes if distance(who.at, foe.at) <= reach][:MAX_TARGETS]

    def _closing_on(self, foes: list[Combatant]) -> Iterator[Play]:
        scene, who = self.scene, self.who
        grid, reach = scene.grid_for(who), reach_of(scene, who, scene.pack.cards[ATTACK])
        region = grid.region_of(who.at)
        for enemy in sorted(nearest_by_path(scene, who, foes), key=lambda foe: will_give_up(scene, foe)):
            if not region & grid.bit(enemy.at):  # so that no move gets any nearer
                yield from [self._play(ATTACK, enemy)] if region & grid.within_reach_of(enemy.at, reach) else ()
                continue
            yield self._play(ATTACK, enemy)
            if self.is_player and reach > 2:  # a player's archer goes no closer than a shot needs
                yield from (way.play for way in closing_in(scene, who, ATTACK, enemy))
            gap = distance(who.at, enemy.at)
            sprint_will_do = self.reach <= 2 and gap <= 2 * self.scene.body(who).speed + self.reach
            walk_first = self.reach > 2 or (self.has_spare_action and not sprint_will_do)
            for card in (MOVE, SPRINT) if walk_first else (SPRINT, MOVE):
                yield self._play(card, enemy)
            yield from opening_toward(scene, who, grid.bit(enemy.at))
        # A move toward someone stops short of a hazard, so it has to be crossed on purpose.
        for enemy in foes[:MAX_TARGETS] if scene.grid.hazards else ():
            if (route := Route(scene, who, scene.grid.bit(enemy.at))).is_hazardous:
                yield from route.strides()
        if foes:
            yield from breaking_through(scene, who, grid.mask(foe.at for foe in foes))
