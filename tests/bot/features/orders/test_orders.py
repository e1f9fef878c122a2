import pytest

from bot.features.orders.parsing import condition_named, worded_conditions
from bot.features.orders.views import condition_words
from bot.framework.messages.post import MAX_EMBED_TOTAL
from rules.content.core import core_pack
from rules.model.events import CardPlayed
from rules.model.order import MAX_ORDERS, Order
from rules.util.refusal import Refusal
from tests.bot.features.turns.test_odds_and_menus import newest_prompt
from tests.support.table import controls_of, menu_of, text_of


async def order(table, member, command="queue", **options):
    result = await table.run(member, f"orders {command}", **options)
    assert result.ephemeral
    assert "Orders for" in text_of(result), text_of(result)
    return result


async def face_off(table, pain=None):
    """Ada has acted and Bram has not. Bandit 1 is beside her, and Bandit 2 a step further off. The GM runs both."""
    await table.gather()
    for name, square in (("Ada", "G5"), ("Bandit 1", "H5"), ("Bandit 2", "G7")):
        await table.public(table.gm, "gm place", who=name, at=square)
    for name in ("Bandit 1", "Bandit 2"):
        await table.public(table.gm, "gm hand-over", who=name, to=table.gm)
    begun = await table.public(table.gm, "encounter begin", ambush="Party")
    if pain:
        await table.public(table.gm, "gm set", who="Ada", resource="pain", value=pain)
    await table.public(table.ada, "pass")  # which plays any dud that the pain has dealt her
    return begun


async def plays_of(table, name):
    """Each card that they have played, with its target's name."""
    session, who = await table.session(), await table.who(name)
    events = [event for step in await table.bot.encounters.log(session.id, 1) for event in step.entry.events]
    return [
        (event.card, None if event.other is None else session.encounter.combatants[event.other].name)
        for event in events
        if isinstance(event, CardPlayed) and event.who == who.id and "innate" in session.pack.cards[event.card].tags
    ]


async def on_to_adas_turn(table):
    """Everyone else passes, until her queued orders have been looked at."""
    for _ in range(6):
        last = await table.public(table.gm, "pass", as_=(await table.waiting())[0])
        if not (await table.who("Ada")).queued:
            return last
    pytest.fail("Ada's turn never came")


@pytest.mark.parametrize(
    ("bandit", "pain", "played"),
    [
        ("standing", None, ("attack", "Bandit 2")),
        ("dead", None, ("attack", "Bandit 1")),
        ("standing", "6.5", ("defend", None)),
    ],
)
async def test_attack_bandit_2_or_the_nearest_but_defend_in_pain(table, bandit, pain, played):
    await face_off(table, pain)
    await order(table, table.ada, action="attack", target="bandit 2", otherwise="attack the nearest")
    panel = await order(table, table.ada, action="Defend", if_="pain 60")
    assert "1. If my pain is past 60%: Defend\n2. Attack Bandit 2\n3. Attack the nearest" in text_of(panel)
    if bandit == "dead":
        await table.public(table.gm, "gm state", who="Bandit 2", state="dead")
    await on_to_adas_turn(table)
    assert [play for play in await plays_of(table, "Ada") if play[0] != "move"] == [("pass", None), played]


async def test_an_order_that_has_become_illegal_wakes_its_player(table):
    await face_off(table)
    await order(table, table.ada, action="attack Bandit 2")
    await table.public(table.gm, "gm state", who="Bandit 2", state="dead")
    last = await on_to_adas_turn(table)
    assert table.ada.id in table.pinged(last)
    assert "Ada" in await table.waiting()
    assert await plays_of(table, "Ada") == [("pass", None)]


async def test_an_npc_follows_the_gms_standing_orders_and_takes_its_tactics(table):
    await table.ambush()
    await order(table, table.gm, "standing", action="defend", as_="Bandit 1")
    assert "Coward" in await table.suggested(table.gm, "orders tactics", "tactics")
    panel = await order(table, table.gm, "tactics", tactics="coward", as_="Bandit 2")
    assert (await table.who("Bandit 2")).sheet.tactics == "coward"
    await table.choose(table.gm, panel, "tactics", "Brute")
    assert (await table.who("Bandit 2")).sheet.tactics == "brute"
    while (await table.state()).round < 3:
        await table.public(table.gm, "defend", as_=(await table.waiting())[0])
    plays = await plays_of(table, "Bandit 1")
    assert len(plays) >= 2
    assert set(plays) == {("defend", None)}


async def test_a_phone_builds_removes_and_clears_with_menus_alone(table):
    await face_off(table)
    ada = table.ada
    page = await ada.click((await order(table, ada, "show")).response, label="Add to next turn")
    for menu, label in (("Action", "^Attack"), ("Target", "weakest"), ("aim", "Head"), ("When", "an enemy is next")):
        page = await table.choose(ada, page, menu, label)
    assert "If an enemy is next to me: Attack the weakest, aiming at the head" in text_of(page)
    await table.restart()
    for card, target in (("^Move", "away"), ("^Change Weapon", "Dagger")):
        page = await ada.click(page.response, label="Add a standing order")
        for menu, label in (("Action", card), ("Target", target), ("When", "Always")):
            page = await table.choose(ada, page, menu, label)
    swap = Order(card="change_weapon", weapon="dagger")
    assert (await table.who("Ada")).standing_orders == (Order(card="move", retreat=True), swap)
    older = await order(table, ada, "show")
    page = await table.choose(ada, page, "Remove", "^Move")
    await table.choose(ada, older, "Remove", "^Move")
    assert (await table.who("Ada")).standing_orders == (swap,)
    await table.choose(ada, page, "Remove", "Clear all: next")
    assert (await table.who("Ada")).queued == ()
    await order(table, ada, "clear")
    assert (await table.who("Ada")).standing_orders == ()


async def test_an_action_out_of_turn_is_queued_once_with_its_words(table):
    await face_off(table)
    said = "For *Wren*, <@1>!"
    offers = [await table.run(table.ada, "attack", target="Bandit 1", aim="head", say=said) for _ in range(3)]
    await table.restart()
    for offer in offers[:2]:
        await table.ada.click(offer.response, label="Queue it")
    bandit = await table.who("Bandit 1")
    assert (await table.who("Ada")).queued == (Order(card="attack", target=bandit.id, aim="head", say=said),)
    await order(table, table.ada, "clear")
    while "Ada" not in await table.waiting():
        await table.public(table.gm, "pass", as_=(await table.waiting())[0])
    assert "turn now" in text_of(await table.ada.click(offers[2].response, label="Queue it"))


async def test_an_undo_suspends_orders_until_they_are_confirmed(table):
    await face_off(table)
    await order(table, table.ada, action="defend")
    await table.public(table.gm, "gm narrate", text="Rain.")
    await table.public(table.gm, "encounter undo")
    panel = await order(table, table.ada, "show")
    assert "Suspended" in text_of(panel)
    assert "Suspended" not in text_of(await table.ada.click(panel.response, label="Confirm orders"))
    assert not (await table.who("Ada")).suspended


async def test_orders_are_their_owners_business(table):
    await face_off(table)
    prompt = newest_prompt(table)
    await order(table, table.ada, action="heavy blow", target="weakest", say="A secret")
    await table.env.settle()
    assert not any("A secret" in text_of(message) for message in table.channel.history(viewer=table.bram))
    assert "A secret" in text_of(await table.ada.click(prompt, label="Orders"))
    assert "Orders for Bram" in text_of(await table.bram.click(prompt, label="Orders"))
    assert "/join" in text_of(await table.stranger.click(prompt, label="Orders"))
    whose = await table.gm.click(prompt, label="Orders")
    assert "A secret" in text_of(await table.choose(table.gm, whose, "Orders for", "Ada"))
    for command in ("show", "clear"):
        assert "not yours" in await table.private(table.bram, f"orders {command}", as_="Ada")
    for option in ("action", "target", "aim", "otherwise"):
        assert await table.suggested(table.ada, "orders queue", option)
        assert await table.suggested(table.bram, "orders queue", option, as_="Ada") == []


async def test_an_old_panel_checks_its_owner_and_its_encounter(table):
    await face_off(table)
    panel = await order(table, table.ada, action="defend")
    other = await order(table, table.ada, "show")
    await table.public(table.gm, "gm hand-over", who="Ada", to=table.bram)
    assert "not yours" in text_of(await table.choose(table.ada, panel, "Remove", "Clear"))
    await table.public(table.gm, "encounter end")
    await table.ambush()
    assert "earlier encounter" in text_of(await table.ada.click(other.response, label="Add to next turn"))


async def test_bad_orders_are_refused_with_the_cause(table):
    await face_off(table)
    for options, cause in [
        ({"action": "dance"}, "no action called"),
        ({"action": "attack"}, "needs a target"),
        ({"action": "attack", "target": "Ada"}, "cannot be used on Ada"),
        ({"action": "defend", "aim": "head"}, "cannot be aimed"),
        ({"action": "move", "target": "Z26"}, "off the map"),
        ({"action": "defend", "if_": "it rains"}, "cannot read"),
        ({"action": "defend", "otherwise": "attack bandit"}, "Bandit 1, Bandit 2"),
    ]:
        assert cause in await table.private(table.ada, "orders queue", **options)
    assert "Queue it" not in str(controls_of(await table.run(table.ada, "act", text="Climb", stat="AGL")))


async def test_full_lists_fit_one_message_and_take_no_more(table):
    await face_off(table)
    for command in ("queue", "standing"):
        for percent in range(MAX_ORDERS):
            panel = await order(table, table.ada, command, action="defend", if_=f"pain {percent}", say="*" * 1000)
    assert len(text_of(panel)) <= MAX_EMBED_TOTAL
    assert len(menu_of(panel, "Remove")["options"]) == 2 * (MAX_ORDERS + 1)
    assert f"{MAX_ORDERS} lines" in await table.private(table.ada, "orders queue", action="pass")


async def test_what_is_suggested_is_understood(table):
    await face_off(table)
    assert await table.suggested(table.ada, "orders queue", "if", "pain>55") == ["my pain is past 55%"]
    fallbacks = await table.suggested(table.ada, "orders queue", "otherwise")
    assert {"Attack the nearest", "Defend"} <= set(fallbacks)
    for fallback in fallbacks:
        panel = await order(table, table.ada, action="pass", if_="bleeding", otherwise=fallback)
        assert f"2. {fallback}\n" in text_of(panel)
        await order(table, table.ada, "clear", which="queued")


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("If my PAIN is past 60%", "my pain is past 60%"),
        ("blood > 40%", "my blood loss is past 40%"),
        ("blood below 30%", "my blood loss is past 70%"),
        ("pain<20", "my pain is under 20%"),
        ("I'm not bleeding", "I am not bleeding"),
        ("enemy within 4", "an enemy is within 4 squares"),
        ("enemy adjacent", "an enemy is next to me"),
    ],
)
def test_conditions_are_read_as_people_type_them(typed, read):
    assert condition_words(core_pack(), condition_named(core_pack(), typed)) == read


def test_every_listed_condition_reads_back_as_itself():
    for label, when in worded_conditions(core_pack()).items():
        assert condition_named(core_pack(), label) == when


@pytest.mark.parametrize("typed", ["pain 101", "enemy within 0", "bleeding and injured", "luck 5", "he is down"])
def test_a_condition_that_cannot_be_meant_is_refused(typed):
    with pytest.raises(Refusal):
        condition_named(core_pack(), typed)
