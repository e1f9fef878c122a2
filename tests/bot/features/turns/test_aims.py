"""Aims are offered by what they are for, and can be typed."""

import re

import pytest

from bot.features.turns.odds import Outlook
from bot.render.descriptions.aims import aim_suggestions, purpose_text
from rules.combat.aim_names import aim_named, aim_words, order_aim_named
from rules.combat.aims import aims_on, fitted_aim
from rules.content.language import Attack
from rules.model.commands import SetOrders
from rules.model.order import Order
from rules.odds.aims import AimGuide
from rules.session.session import Caller
from tests.bot.features.turns.test_odds_and_menus import face, labels, options_of, row, tap
from tests.support.scenes import MISS, duel, house_pack, reserve, weapon
from tests.support.table import controls_of, text_of

SWORD = {"weapon": weapon(damage=5, style="blade")}
FANGS = {"weapon": weapon(hands=0)}
WOLF = {"body": "quadruped", **FANGS}
ANY = Attack(do="attack")
RAW_ID = re.compile(r"[a-z]_[a-z]|(arm|leg|head)\.[a-z]")


def offered(table, *, blind=False):
    guide = AimGuide(table.scene, table["Ada"], table["Bo"], ANY, blind=blind)
    return {aim: purpose_text(guide, aim, 9) for aim in guide.shortlist}


def without_parts():
    pack = house_pack()
    return pack.model_copy(update={"numbers": pack.numbers.model_copy(update={"aimed_part": None})})


def shown(thing):
    options = [option for each in controls_of(thing) for option in each.get("options", [each])]
    return "\n".join([text_of(thing), *(f"{each['label']} {each.get('description', '')}" for each in options)])


async def face_an_unarmoured_foe(table, **foe):
    return await face(table, character="Bram", friend="Cato", creature="Cultist", **foe)


async def test_the_attack_menu_offers_to_disarm_and_one_choice_strikes(table):
    menu = await tap(table, await face_an_unarmoured_foe(table), "Attack")
    hit = row(await table.private(table.ada, "odds", target="Brute"), "Sword hand: may disarm")[0]
    assert f"↳ Sword hand: {hit}, may disarm" in text_of(menu)
    aims = list(options_of(menu, "where to hit"))
    assert aims[:2] == [f"Sword hand: {hit}, may disarm", f"Knee: {hit}, may bring them down"]
    spent = await table.choose(table.ada, menu, "where to hit", "Sword hand")
    assert text_of(spent) == "Bram attacks Brute, aiming at the right hand."
    assert await table.waiting() == ["Cato"]
    queued = await tap(table, spent, "Queue the same for next turn")
    assert not RAW_ID.search(shown(menu) + shown(queued))


async def test_every_other_place_is_in_one_menu(table):
    menu = await tap(table, await face_an_unarmoured_foe(table), "Attack")
    page = await table.choose(table.ada, menu, "where to hit", "^Brute$")
    assert labels(page)[:-2] == ["Head", "Neck", "Sword arm", "Sword hand", "Torso", "Leg", "Knee"]
    assert len([each for each in controls_of(page) if "options" in each]) == 1
    assert not RAW_ID.search(shown(page))
    assert "aiming at the left eye" in text_of(await table.choose(table.ada, page, "Somewhere else", "Left eye"))


async def test_an_aim_chosen_or_typed_out_of_turn_is_queued(table):
    prompt = await face_an_unarmoured_foe(table)
    prompt = (await table.public(table.ada, "defend")).response
    queued = await table.choose(table.ada, await tap(table, prompt, "Attack"), "where to hit", "Knee")
    assert "Attack Brute, aiming at the right knee" in text_of(queued)
    refused = await table.run(table.ada, "attack", target="Brute", aim="Left Knee")
    assert "aiming at the left knee" in text_of(await tap(table, refused, "Queue it"))


async def test_suggestions_lead_with_the_shortlist_and_a_label_can_be_sent(table):
    await face_an_unarmoured_foe(table)
    assert (await table.suggested(table.ada, "attack", "aim", target="Brute"))[:2] == ["head", "neck"]
    hands = await table.ada.autocomplete(table.channel, "attack", "aim", "hand", target="Brute")
    assert [each["value"] for each in hands] == ["sword hand", "right hand", "left hand"]
    result = await table.public(table.ada, "attack", target="Brute", aim=hands[0]["name"])
    assert "aimed at the right hand" in text_of(await tap(table, result, "Why?"))


async def test_an_order_keeps_the_aim_in_the_words_that_were_used(table):
    await face_an_unarmoured_foe(table)
    for typed, kept in ("the sword hand", "hand"), ("left knee", "left_leg.knee"):
        panel = await table.run(table.ada, "orders standing", action="attack the nearest", aim=typed)
        assert f"Attack the nearest, aiming at the {typed.removeprefix('the ')}" in text_of(panel)
        assert kept in [order.aim for order in (await table.who("Bram")).standing_orders]
    page = await tap(table, panel, "Add to next turn")
    for menu, label in ("Action", "^Attack"), ("Target", "nearest"):
        page = await table.choose(table.ada, page, menu, label)
    assert options_of(page, "aim")["Knee"].startswith("may bring them down") and not RAW_ID.search(shown(page))
    page = await table.choose(table.ada, await table.choose(table.ada, page, "aim", "^Knee"), "When", "Always")
    assert "Attack the nearest, aiming at the knee" in text_of(page)


def test_an_unhurt_person_has_an_aim_for_every_purpose():
    aims = offered(duel(SWORD))
    assert len(aims) == 7
    for aim, purpose in {
        "head": "may knock out",
        "head.neck": "artery",
        "torso": "for blood",
        "right_arm.hand": "may disarm, for pain",
        "right_leg": "slows",
        "right_leg.knee": "may bring them down",
    }.items():
        assert purpose in aims[aim]


@pytest.mark.parametrize(
    ("ada", "bo", "condition", "never"),
    [
        (SWORD, FANGS, None, "disarm"),
        (SWORD, None, "disarmed", "disarm"),
        (SWORD, None, "prone", "bring them down"),
        (SWORD, {"lacks": ["pain", "blood"]}, None, "pain|blood|artery"),
        ({"weapon": weapon(dp=20)}, None, None, "disarm|bring them down|artery|knock out"),
    ],
)
def test_no_aim_promises_what_cannot_happen(ada, bo, condition, never):
    assert not re.search(never, str(offered(duel(ada, bo).given("Bo", condition=condition)).values()))


def test_a_hidden_creatures_aims_tell_nothing_of_its_armour_or_what_it_lacks():
    def seen(**sheet):
        table = duel(SWORD, sheet)
        table["Bo"].hidden = True
        outlook = Outlook(table.scene, Caller(user=2), table["Ada"], table["Bo"])
        rows = [line.rpartition("`")[2] for line in outlook.aim_rows("attack")]
        return rows, aim_suggestions(table.scene, table["Ada"], "attack", [table["Bo"]])

    assert seen() == seen(lacks=["pain", "blood", "disarmed"], armour="mail")
    assert "Sword hand: may disarm" in str(seen()[0])


@pytest.mark.parametrize("sheet", [{}, {"dominant": "left"}, WOLF, {"body": "wyvern", **FANGS}])
def test_every_suggestion_and_every_name_reads_back_as_its_aim(sheet):
    table = duel(SWORD, sheet)
    scene, bo = table.scene, table["Bo"]
    names = [name for name, _ in aim_suggestions(scene, table["Ada"], "attack", [bo])]
    read = [aim_named(scene, [bo], name, "place") for name in names]
    assert read[: len(offered(table))] == list(offered(table)) and set(read) == set(aims_on(scene, bo, ANY))
    for name, aim in zip(names, read, strict=True):
        assert aim_named(scene, [bo], aim_words(scene, aim, bo), "place") == aim
        kept = order_aim_named(scene, [bo], name, "place")[1]
        assert fitted_aim(scene, bo, kept) == aim and not RAW_ID.search(aim_words(scene, kept))


@pytest.mark.parametrize(
    ("aim", "sheet", "struck"),
    [
        ("hand", {"dominant": "left"}, ("left_arm", "hand")),
        ("right_arm.hand", {"dominant": "left"}, ("right_arm", "hand")),
        ("neck", WOLF, ("head", "throat")),
        ("left_leg.knee", WOLF, ("left_foreleg", "paw")),
        ("chest", WOLF, ("torso", "")),
        ("hand", WOLF, None),
    ],
)
def test_an_orders_aim_fits_whoever_is_nearest(aim, sheet, struck):
    table = duel(SWORD, sheet, reserve()).passes()
    table.do(SetOrders(actor=0, queued=[Order(card="attack", target="nearest", aim=aim)]))
    table.passes(2, dice=[MISS] if struck else [MISS, 50])
    blow = table.one("attack_rolled")
    assert (None if blow.location_roll else (blow.location, blow.part)) == struck


def test_rules_with_no_aiming_at_parts_offer_and_read_only_locations():
    table = duel(SWORD, pack=without_parts())
    scene, bo = table.scene, table["Bo"]
    assert list(offered(table)) == list(scene.plan(bo).locations)
    assert [name for name, _ in aim_suggestions(scene, table["Ada"], "attack", [bo])][:2] == ["head", "right arm"]
    assert order_aim_named(scene, [bo], "neck", "place") == ("head", "head")
    assert fitted_aim(scene, bo, "left_foreleg") is None
