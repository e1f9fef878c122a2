"""/odds, and a whole turn played by tapping."""

import re

import pytest

from tests.support.table import controls_of, menu_of, text_of

AXE_AGAINST_A_BARE_HEAD = {"character": "Bram", "friend": "Cato", "creature": "Bandit Archer"}


async def face(table, character="Ada", creature="Bandit", friend="Bram", **foe):
    """Ann's character is to act, next to a brute. Bram is up too, which keeps the foes waiting."""
    await table.public(table.gm, "encounter start")
    await table.public(table.ada, "join", character=character)
    await table.public(table.bram, "join", character=friend)
    await table.run(table.gm, "encounter add", creature=creature, name="Brute", at="H2", **foe)
    await table.run(table.gm, "gm place", who=character, at="G2")
    return (await table.public(table.gm, "encounter begin", ambush="Party")).response


async def tap(table, thing, label):
    return await table.ada.click(getattr(thing, "response", thing), label=label)


def options_of(thing, placeholder):
    menus = [each for each in controls_of(thing) if re.search(placeholder, each.get("placeholder", ""))]
    return {option["label"]: option.get("description", "") for menu in menus for option in menu["options"]}


def labels(thing):
    return [each["label"] for each in controls_of(thing) if "label" in each]


def newest_prompt(table):
    return next(each for each in reversed(table.channel.history()) if "Write" in labels(each))


def figures(text):
    return re.findall(r"[<>]?\d+%|poor|fair|good", text)[:3]


def row(text, label):
    return figures(next(line for line in text.splitlines() if f"` {label}" in line))


async def test_the_menus_show_the_same_odds_as_the_table(table):
    prompt = await face(table)
    odds = await table.private(table.ada, "odds", target="brute")
    assert len(row(odds, "Attack")) == 3
    attack = await tap(table, prompt, "Attack")
    assert figures(text_of(attack).split("**Brute:**")[1]) == row(odds, "Attack")
    aiming = await table.choose(table.ada, attack, "where to hit", "^Brute$")
    places = labels(aiming)[:-2]
    assert {"Head", "Torso", "Leg"} <= set(places)
    assert all(row(text_of(aiming), place) == row(odds, place) for place in places)
    cards = options_of(await tap(table, prompt, "Cards"), "Play a card")
    striking = {card: note for card, note in cards.items() if note.endswith("on Brute")}
    assert striking
    assert all(figures(note) == row(odds, card) for card, note in striking.items())


async def test_with_only_a_friend_in_reach_the_attack_menu_leads_with_closing_in(table):
    await face(table)
    await table.run(table.gm, "gm place", who="Ada", at="A10")
    await table.run(table.gm, "gm place", who="Bram", at="A9")
    prompt = await table.public(table.gm, "gm place", who="Brute", at="N1")
    assert "Nearest foe: Brute at N1, 13 away." in text_of(prompt)
    menu = await tap(table, prompt, "Attack")
    assert "Brute is out of reach, 13 away" in text_of(menu)
    assert [each["label"] for each in controls_of(menu)[:2]] == ["Move toward Brute", "Sprint toward Brute"]
    assert not options_of(menu, "target|close in")
    assert list(options_of(menu, "an ally")) == ["Bram (ALLY)"]
    await tap(table, menu, "Move toward Brute")
    assert "A10" not in await table.private(table.ada, "status", who="Ada")


async def test_odds_out_of_turn_and_out_of_reach_say_so(table):
    await face(table, "Edda")
    await table.public(table.ada, "defend")
    await table.run(table.gm, "gm place", who="Edda", at="A10")
    await table.run(table.gm, "gm place", who="Brute", at="N1")
    odds = await table.private(table.ada, "odds", target="Brute")
    assert "not Edda's turn" in odds
    assert odds.lower().count("out of reach") == 1
    assert len(row(odds, "Firebolt")) == 3
    assert "Beguile" not in odds
    assert (await table.suggested(table.ada, "odds", "target"))[0] == "Brute"
    assert "not yours" in await table.private(table.bram, "odds", target="Brute", as_="Edda")
    assert "someone else" in await table.private(table.ada, "odds", target="Edda")


async def test_a_hidden_creatures_numbers_cannot_be_read_off(table):
    await face(table, hidden=True, tgh=30)
    await table.run(table.gm, "encounter add", creature="Bandit", name="Twin", at="H3", hidden=True, tgh=80)
    prompt = newest_prompt(table)

    async def tables(member):
        found = [await table.private(member, "odds", target=name, as_="Ada") for name in ("Brute", "Twin")]
        return [[line for line in text.splitlines() if line.startswith("`")] for text in found]

    brute, twin = await tables(table.ada)
    assert brute == twin
    assert not re.search(r"\d", "".join(brute))
    brute, twin = await tables(table.gm)
    assert brute != twin
    for label in ("Attack", "Cards"):
        menu = await tap(table, prompt, label)
        notes = options_of(menu, "target|card")
        notes.pop("Bram (ALLY)", None)
        odds = [note for note in notes.values() if note.startswith("hit")]
        assert re.search("hit (poor|fair|good)", str(odds) + text_of(menu))
        assert "%" not in str(odds) + text_of(menu).partition("__Kit__")[0]
    aim = await table.choose(table.ada, await tap(table, prompt, "Attack"), "where to hit", "^Brute$")
    assert "%" not in text_of(aim) + str(controls_of(aim))


async def test_the_attack_menu_offers_each_play_once_with_the_best_aim(table):
    prompt = await face(table, **AXE_AGAINST_A_BARE_HEAD)
    odds = await table.private(table.ada, "odds", target="Brute")
    menu = await tap(table, prompt, "Attack")
    assert figures(text_of(menu).split("aim at the head:")[1]) == row(odds, "Head")
    assert labels(menu)[:2] == ["Brute", "Brute: head"]
    plays = [each["custom_id"].split(":")[-1] for each in controls_of(menu) if "label" in each]
    plays += [option["value"] for option in menu_of(menu, "Another target")["options"]]
    assert len(plays) == len(set(plays))
    assert list(options_of(menu, "Another target")) == ["Cato (ALLY)"]


async def test_no_aim_is_advised_against_a_foe_on_whom_none_is_better(table):
    menu = await tap(table, await face(table, tgh=99), "Attack")
    assert "aim at the" not in text_of(menu)
    assert labels(menu) == ["Brute", "Cards and other actions", "End turn"]


async def test_advice_on_aiming_tells_no_more_of_a_hidden_creature_than_its_coarse_odds(table):
    prompt = await face(table, hidden=True, **AXE_AGAINST_A_BARE_HEAD)
    odds = await table.private(table.ada, "odds", target="Brute")
    assert row(odds, "Head")[2] == row(odds, "Attack")[2] == "poor"
    assert "aim at the head" not in text_of(await tap(table, prompt, "Attack"))
    who_acts = await table.gm.click(prompt, label="Attack")
    assert "aim at the head" in text_of(await table.choose(table.gm, who_acts, "Who acts", "Bram"))


@pytest.mark.parametrize("taps", [["Attack", "Brute"], ["Attack", "Brute: head"], ["Cards", "End turn"]])
async def test_a_turn_takes_two_taps(table, taps):
    shown = await face(table, **AXE_AGAINST_A_BARE_HEAD)
    for label in taps:
        shown = await tap(table, shown, label)
    assert await table.waiting() == ["Cato"]


async def test_any_other_aim_takes_three(table):
    menu = await tap(table, await face(table), "Attack")
    spent = await tap(table, await table.choose(table.ada, menu, "where to hit", "^Brute$"), "Leg")
    assert text_of(spent) == "Ada attacks Brute, aiming at the right leg."
    assert await table.waiting() == ["Bram"]


@pytest.mark.parametrize("count", [26, 57])
async def test_every_target_of_a_crowd_is_three_taps_away(table, count):
    await table.public(table.gm, "encounter start")
    await table.public(table.ada, "join", character="Dara")
    await table.public(table.bram, "join", character="Bram")
    await table.public(table.gm, "encounter add", creature="Bandit", count=count)
    await table.run(table.gm, "gm place", who="Dara", at="E5")
    prompt = await table.public(table.gm, "encounter begin", ambush="Party")
    everyone = {f"Bandit {number + 1}" for number in range(count)} | {"Bram (ALLY)"}
    menu = await tap(table, prompt, "Attack")
    on_buttons, offered, aimable = set(labels(menu)[:4]), [], set()
    while True:
        offered += options_of(menu, "Another target")
        aimable |= {label for label in options_of(menu, "where to hit") if ":" not in label}
        more = next((label for label in labels(menu) if label.startswith("Go to page")), None)
        if more is None or "page 1 " in more:
            break
        menu = await tap(table, menu, more)
    assert sorted([*on_buttons, *offered]) == sorted(aimable) == sorted(everyone)
    last = offered[-2]
    menu = await tap(table, prompt, "Attack")
    if last not in options_of(menu, "Another target"):
        menu = await tap(table, menu, next(label for label in labels(menu) if label.startswith("Go to page")))
    place = next(each["placeholder"] for each in controls_of(menu) if f"'{last}'" in str(each.get("options")))
    await table.choose(table.ada, menu, f"^{re.escape(place)}$", f"^{last}$")
    assert (await table.who(last)).recent_attacks


@pytest.mark.parametrize(("action", "status"), [("Surrender", "surrendered"), ("Flee", "fled")])
async def test_leaving_the_fight_asks_first(table, action, status):
    prompt = await face(table, agl=1)
    asked = await table.choose(table.ada, await tap(table, prompt, "Cards"), "Other actions", action)
    hand = await tap(table, asked, "No, stay")
    assert (await table.who("Ada")).standing
    await tap(table, await table.choose(table.ada, hand, "Other actions", action), f"Yes, {action.lower()}")
    assert (await table.who("Ada")).status == status


async def test_a_change_of_weapon_and_then_a_sprint(table):
    prompt = await face(table, agl=1)
    spares = await table.choose(table.ada, await tap(table, prompt, "Cards"), "Other actions", "Change Weapon")
    changed = await table.choose(table.ada, spares, "Change to", "Dagger")
    assert "Queue" not in str(labels(changed))
    await table.choose(table.ada, await tap(table, changed, "Move"), "Toward", "Sprint away")
    ada = await table.who("Ada")
    assert (ada.sheet.weapon, await table.waiting()) == ("dagger", ["Bram"])
    assert ada.at != (6, 1)


async def test_a_spell_is_cast_by_tapping(table):
    prompt = await face(table, "Edda")
    targets = await table.choose(table.ada, await tap(table, prompt, "Cards"), "Cast a spell", "Firebolt")
    assert "Firebolt" in text_of(await tap(table, targets, "Brute"))
    assert (await table.who("Edda")).resources["trauma"] > 0


async def test_a_dying_friend_is_reached_and_tended(table):
    await face(table, agl=1)
    await table.let_in(table.member("Cy"), "Cato")
    await table.run(table.gm, "gm place", who="Cato", at="E2")
    prompt = await table.run(table.gm, "gm state", who="Cato", state="dying")
    dying = await table.choose(table.ada, await tap(table, prompt, "Cards"), "Other actions", "Stabilise")
    assert "Cato" in text_of(await tap(table, dying, "Cato"))
    assert await table.waiting() == ["Bram"]


async def test_a_forced_dud_is_offered_in_place_of_the_attack(table):
    await face(table)
    prompt = await table.run(table.gm, "gm set", who="Ada", resource="pain", value="65%")
    played = await tap(table, await tap(table, prompt, "Attack"), "Play Retch")
    await tap(table, await tap(table, played, "Attack"), "Brute")
    assert await table.waiting() == ["Bram"]
