"""What must hold after every step of random legal play with the core pack."""

import random

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter

from rules.combat.choosing.legality import innate_cards, legal
from rules.content.core import core_pack
from rules.content.moments import AtRound
from rules.model.commands import Add, Begin, Play, Redraw, Resume, SetCue, Start
from rules.model.events import Event
from rules.model.scene import Scene
from rules.model.settings import TableSettings
from rules.model.state import Encounter
from rules.resolver import resolve, start
from rules.util.grid import blocks

PACK = core_pack()
SHEETS = {
    name: sheet for name, sheet in (PACK.characters | PACK.creatures).items() if not PACK.bodies[sheet.body].breaks_at
}
STATE, EVENTS = TypeAdapter(Encounter), TypeAdapter(list[Event])
RANGES = {"blood": 50, "pain": 10, "trauma": 10, "morale": 10}
MAX_STEPS = 60

entrants = st.lists(st.tuples(st.sampled_from(sorted(SHEETS)), st.booleans()), min_size=1, max_size=3)
fights = st.fixed_dictionaries(
    {
        "seed": st.integers(0, 2**32),
        "sides": st.lists(entrants, min_size=2, max_size=3),
        "order": st.sampled_from(["strict", "blocks", "sides"]),
        "ambush": st.sampled_from([None, "Party", "Foes"]),
        "walls": st.lists(st.tuples(st.integers(0, 13), st.integers(0, 9)), max_size=8, unique=True),
    }
)
seeded = settings(
    max_examples=30, derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)


def legal_play(encounter, chance):
    scene = Scene(PACK, encounter)
    who = encounter.combatants[chance.choice(encounter.turns).who]
    for _ in range(20):
        target = chance.choice(scene.enemies(who) * 3 + encounter.combatants)
        play = Play(
            actor=who.id,
            card=chance.choice([*innate_cards(scene, who), *who.hand, *["attack"] * 5]),
            target=target.id,
            to=chance.choice([None, (who.at[0] + chance.randint(-3, 3), who.at[1] + chance.randint(-3, 3))]),
            aim=chance.choice([None] * 30 + list(scene.plan(target).locations)),
        )
        if legal(scene, play):
            return play
    return Play(actor=who.id, card="pass")


def commands_for(fight, chance):
    for side, members in zip(["Party", "Foes", "Others"], fight["sides"], strict=False):
        yield from (Add(sheet=SHEETS[name], side=side, npc=npc) for name, npc in members)
    yield Add(sheet=PACK.creatures["cart"], side="Foes", npc=True)
    yield Add(sheet=PACK.creatures["villager"], side="Foes", npc=True, role="bystander")
    for kind in chance.sample(sorted(PACK.terrain), 3):
        x, y = chance.randrange(3, 10), chance.randrange(8)
        patch = Redraw(terrain={kind: blocks([(x, y), (x + 1, y), (x, y + 1), (x, y + 2)])})
        yield chance.choice([patch, SetCue(when=AtRound(round=chance.randint(1, 3)), command=patch)])
    yield SetCue(when=AtRound(round=3), command=Add(sheet=SHEETS["wolf"], side="Foes", npc=True))
    yield Begin(ambush=fight["ambush"])
    for _ in range(MAX_STEPS):
        yield Add(sheet=SHEETS["cato"], side="Foes", npc=False) if chance.random() < 0.02 else None


def steps(fight):
    """Each step as (saved state before, state before, command, state after, events). Some join late."""
    chance = random.Random(fight["seed"])
    before, _ = start(Start(title="Brawl", gm=1, seed=fight["seed"], settings=TableSettings(order=fight["order"])))
    before.walls = tuple(fight["walls"])
    for planned in commands_for(fight, chance):
        if before.phase == "ended":
            return
        command = planned or (Resume() if before.paused else legal_play(before, chance))
        saved = STATE.dump_json(before)
        after, events = resolve(PACK, before, command)
        yield saved, before, command, after, events
        before = after


@seeded
@given(fights)
def test_every_step_keeps_the_invariants(fight):
    """One test for them all, since playing the fights is most of the cost."""
    dealt, gone = [], []
    for saved, before, command, after, events in steps(fight):
        assert STATE.dump_json(before) == saved, "the resolver changed its input"
        check_that_it_goes_the_same_from_json(saved, before, command, after, events)
        check_that_it_waits_for_someone_who_can_act(after)
        check_resources_and_squares(after)
        dealt.extend((event.who, event.card) for event in events if event.kind == "card_dealt")
        gone.extend((event.who, event.card) for event in events if event.kind == "card_exhausted")
        check_that_cards_are_conserved(after, dealt, gone)


def check_that_it_goes_the_same_from_json(saved, before, command, after, events):
    restored = STATE.validate_json(saved)
    assert restored == before
    assert resolve(PACK, restored, command) == (after, events)
    assert EVENTS.validate_json(EVENTS.dump_json(events)) == events


def check_that_it_waits_for_someone_who_can_act(after):
    if after.phase == "running" and not after.paused:
        waiting = [after.combatants[turn.who] for turn in after.turns]
        assert waiting
        assert all(who.standing and not who.npc and Scene(PACK, after).actions_left(who) > 0 for who in waiting)
        assert len({who.side for who in after.combatants if who.fights}) > 1


def check_resources_and_squares(after):
    assert all(0 <= value <= RANGES[name] for who in after.combatants for name, value in who.resources.items())
    squares = [who.at for who in after.combatants if who.standing]
    assert len(set(squares) - set(after.walls)) == len(squares)
    assert all(0 <= x < after.width and 0 <= y < after.height for x, y in squares)


def check_that_cards_are_conserved(after, dealt, gone):
    for who in after.combatants:
        gained, lost = ([card for owner, card in cards if owner == who.id] for cards in (dealt, gone))
        assert sorted([*who.hand, *who.draw, *who.discards, *lost]) == sorted(who.sheet.deck + gained)
        assert who.standing or not who.hand
