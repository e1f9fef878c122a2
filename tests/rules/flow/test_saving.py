"""A saved encounter, started again, is what was prepared."""

from contextlib import suppress
from dataclasses import replace
from random import Random

import pytest

from rules.content.core import core_pack
from rules.content.definitions import Improvised
from rules.content.moments import AtRound, IsDown, Reaches, Subject, finder, parse_moment
from rules.content.preset import PlannedDoor
from rules.content.sheet import Sheet
from rules.flow.saving import left_out, saved_encounter
from rules.model import commands as c
from rules.model.order import Order
from rules.model.saved import SavedEncounter
from rules.model.scene import Scene
from rules.model.settings import TableSettings
from rules.resolver import open_encounter, resolve
from rules.session.personal import anonymiser, signed
from rules.session.record import Entry, dump_entry, read_entry
from rules.util.refusal import Refusal

PACK, GM = core_pack(), 5000
SIDES = ["Foes", "Wolf", "Party"]  # one is a creature's name too


def start(preset=None):
    return signed(c.Start(title="Crypt", gm=GM, seed=1, preset=preset, private=True), GM, PACK)


def any_step(luck, encounter):
    pick = luck.choice
    square, side = (luck.randrange(8), luck.randrange(8)), pick(SIDES)
    sheet = PACK.creatures[pick(["bandit", "wolf", "ogre"])]
    add = c.Add(sheet=sheet, side=side, npc=True, count=pick([1, 2]), elite=pick([None, 3]))
    if not encounter.roster:
        return add
    who, other = pick(encounter.roster), pick(encounter.roster)
    subject = pick([Subject(name=other.name), Subject(name=side, is_side=True)])
    when = pick([AtRound(round=3), IsDown(subject=subject), Reaches(subject=subject, squares="H1:H2")])
    status = c.SetStatus(
        subject=subject,
        status=pick([pick(list(PACK.conditions)), Improvised(name=pick(["Exalted", "Hexed"]), hit=pick([5, 10]))]),
        ticks=pick([None, 7]),
        source=pick([None, who.name]),
    )
    redraw = c.Redraw(terrain={pick(list(PACK.terrain)): pick(["A1:B2", "E5", "D3:D6"])}, muster=pick([None, square]))
    cued = pick([add, status, redraw, c.Pause(), c.Narrate(text="Later."), c.Win(side=side, text="Hold")])
    location, place = pick(list(PACK.bodies[who.sheet.body].locations.items()))
    part = pick(list(PACK.parts[place.parts or place.kind]))
    orders = [Order(card="attack", target=pick([other.id, "nearest"]), say="Have at you!"), Order(card="defend")]
    return pick(
        [
            *(add, status, redraw, c.SetCue(when=when, command=cued), c.SetCue(when=when, command=status)),
            c.Add(sheet=PACK.creatures["villager"], side=side, npc=True, role="bystander"),
            c.GiveItem(who=who.id, item=pick(list(PACK.items)), count=pick([-1, 2])),
            c.SetResource(who=who.id, resource=pick(list(PACK.resources)), value=pick([1, 3, 9])),
            c.GiveWound(who=who.id, location=location, part=part, severity=pick(["minor", "broken"])),
            c.SetState(who=who.id, state=pick(["dead", "dying", "knocked_out", "surrendered"])),
            c.Place(who=who.id, at=square, side=pick([None, side])),
            c.Hide(who=who.id, hidden=True),
            c.SetOrders(actor=who.id, queued=orders[:1], standing=orders, tactics=pick(list(PACK.tactics)), by=GM),
            c.Configure(settings=TableSettings(fate=2, lethal=pick([True, False]), order="sides", days_off=(6,))),
            c.Narrate(text="Mist."),
            c.Write(actor=who.id, say="Who goes there?", at_once=pick([True, False])),
        ]
    )


def prepared(seed):
    luck, encounter = Random(seed), open_encounter(PACK, start())[0]
    for _ in range(40):
        with suppress(Refusal):
            encounter, _ = resolve(PACK, encounter, signed(any_step(luck, encounter), GM, PACK, encounter))
    return encounter


def saved(encounter):
    return SavedEncounter.model_validate_json(saved_encounter(Scene(PACK, encounter), "Crypt", GM).model_dump_json())


def without_bookkeeping(encounter):
    """The whole state, so that a field which is added later and is not saved fails the test."""
    cast = [
        replace(who, sheet=who.sheet.model_copy(update={"name": who.name}), queued_from=0)
        for who in encounter.combatants
    ]
    cues = [replace(cue, number=0) for cue in sorted(encounter.cues, key=lambda cue: cue.is_goal)]
    opening = [replace(each, number=0) for each in encounter.opening]
    return replace(encounter, combatants=cast, cues=cues, opening=opening, seed=0, next_cue=0)


@pytest.mark.parametrize("seed", range(20))
def test_a_saved_encounter_started_again_equals_what_was_prepared(seed):
    encounter = prepared(seed)
    command = read_entry(dump_entry(Entry(start(saved(encounter)), []))).command
    assert without_bookkeeping(open_encounter(PACK, command)[0]) == without_bookkeeping(encounter)
    assert not list(left_out(encounter, GM))


def test_orders_and_words_follow_their_creatures_when_one_was_removed_and_go_with_their_author():
    encounter = open_encounter(PACK, start())[0]
    for command in (
        c.Add(sheet=PACK.creatures["bandit"], side="Foes", npc=True, count=2),
        c.Add(sheet=PACK.creatures["wolf"], side="Wild", npc=True),
        c.SetOrders(actor=2, standing=[Order(card="attack", target=each, say="Secret.") for each in (0, 1)]),
        c.Write(actor=2, say="Secret.", at_once=True),
        c.Write(actor=1, say="Secret."),
        c.Remove(who=0),
    ):
        encounter, _ = resolve(PACK, encounter, command)
    again, events = open_encounter(PACK, command := start(saved(encounter)))
    assert [each.target for each in again.combatants[1].standing_orders] == [0] and again.opening[0].who == 1
    assert list(left_out(encounter, GM)) == ["orders aimed at someone who is not saved, for Wolf"]
    assert "Secret" not in repr(anonymiser(GM, 1)([command, events, again]))


@pytest.mark.parametrize(
    "typed",
    [
        "Bandit dies",
        "Bandit is dead",
        "Bandit killed",
        "the Bandit has been slain",
        "Bandit falls",
        "Bandit is defeated",
        "Bandit's death",
        "once Bandit is knocked out",
        "Bandit falls unconscious",
        "on the death of the Bandit",
        "Bandit has died",
    ],
)
def test_the_ways_to_say_that_someone_is_down(typed):
    moment = parse_moment(typed, finder(["Bandit", "Bandit Archer"], ["Foes"]), PACK.resources)
    assert moment == IsDown(subject=Subject(name="Bandit"))


def test_a_prepared_npc_keeps_a_lost_part_a_dropped_weapon_and_what_it_lacks():
    encounter, _ = open_encounter(PACK, start())
    ghoul = Sheet(name="Ghoul", weapon="club", lacks=["pain"])
    for command in (
        c.Add(sheet=ghoul, side="Foes", npc=True),
        c.GiveWound(who=0, location="left_arm", part="hand", severity="missing"),
        c.SetCondition(who=0, condition="disarmed"),
    ):
        encounter, _ = resolve(PACK, encounter, command)
    saved = SavedEncounter.model_validate_json(saved_encounter(Scene(PACK, encounter), "Crypt").model_dump_json())
    again = Scene(PACK, open_encounter(PACK, start(saved))[0])
    body = again.body(who := again.combatants[0])
    assert (body.weapon.name, body.severed, body.hands) == ("Fists", set(), ("right_arm",))
    assert (who.sheet.lacks, who.resources["pain"]) == (["pain"], 0)


def test_what_a_cue_has_drawn_is_saved_as_a_cue_and_what_the_gm_has_drawn_as_the_map():
    first = c.Redraw(terrain={"wall": "A1", "water": "B1:B3"}, rooms="C3:D4", doors=[PlannedDoor(at="D3-E3")])
    doors = [PlannedDoor(at="1", state="wall"), PlannedDoor(at="H3-I3")]
    collapse = c.Redraw(width=20, clear="A1", terrain={"pit": "B2:B5"}, rooms="G3:H4", doors=doors)
    afterthought = c.Redraw(terrain={"cover": "N9"}, rooms="K8:L9")
    steps = [c.Add(sheet=Sheet(name=side), side=side, npc=True) for side in ("Party", "Foes")]
    steps += [c.Add(sheet=Sheet(name="Cy"), side="Foes", npc=True), first]
    steps += [c.SetCue(when=AtRound(round=1), command=collapse)]
    fight = [c.Begin(ambush="Party"), c.Play(actor=0, card="pass"), c.Place(who=2, at=(19, 0))]

    def after(*commands):
        encounter, _ = open_encounter(PACK, start())
        for command in commands:
            encounter, _ = resolve(PACK, encounter, command)
        return encounter

    def saved(encounter):
        return saved_encounter(Scene(PACK, encounter), "Crypt")

    fought = after(*steps, c.Configure(settings=TableSettings(npcs="manual")), *fight, afterthought)
    assert fought.width == 20 and fought.cues[0].done
    again, _ = open_encounter(PACK, start(saved(fought)))
    assert replace(again.drawing, muster=None) == after(*steps, afterthought).drawing
    assert again.cues[0].command == collapse and not again.cues[0].done

    # The cue's door is number 1 now, which on the prepared map is another door.
    (cued,) = fought.doors
    walled, _ = resolve(PACK, fought, c.Redraw(doors=[PlannedDoor(at=str(cued.number), state="wall")]))
    assert cued.number == 1 and not walled.doors and saved(walled).plan == saved(fought).plan
