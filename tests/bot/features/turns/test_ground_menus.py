"""What the menus of a turn say of terrain, goals, bystanders and objects."""

import re
from unittest import mock

from bot.features.turns.menus import TurnMenus
from bot.render.descriptions.offers import caught
from rules.combat.choosing import choices
from rules.combat.choosing.legality import legal, prepare
from rules.combat.map import free_attacks
from rules.content.moments import Reaches, Subject
from rules.model.commands import Add, Play, Redraw, SetCue, Win
from rules.model.marks import Applied
from rules.session.session import Caller, Session
from rules.util import work
from tests.support.scenes import duel, fighter, house_pack, weapon
from tests.support.table import controls_of, text_of


async def arrange(table, *edits):
    """Ada is to act at C5, with a bandit at D5."""
    await table.gather(count=1)
    for who, at in {"Ada": "C5", "Bram": "A10", "Bandit": "D5"}.items():
        await table.public(table.gm, "gm place", who=who, at=at)
    for command, options in edits:
        await table.public(table.gm, command, **options)
    await table.public(table.gm, "encounter begin", ambush="Party")


async def tap(table, label):
    return await table.ada.click(table.prompt, label=label)


def options_of(thing, placeholder=""):
    menus = [each for each in controls_of(thing) if "options" in each and re.search(placeholder, each["placeholder"])]
    return {option["label"]: option.get("description", "") for menu in menus for option in menu["options"]}


def buttons(thing):
    return [each["label"] for each in controls_of(thing) if "label" in each]


async def test_only_an_object_that_the_goal_names_is_a_quick_target_and_it_comes_first(table):
    await arrange(
        table,
        ("encounter add", {"creature": "Idol", "at": "B7"}),
        ("encounter add", {"creature": "Villager", "role": "bystander", "at": "C4"}),
        ("encounter add", {"creature": "Cart", "at": "B5"}),
        ("gm goal", {"side": "Party", "when": "Idol is down"}),
        ("gm map", {"terrain": "pit", "squares": "E5"}),
    )
    menu = await tap(table, "Attack")
    assert buttons(menu)[:2] == ["Idol (GOAL)", "Bandit"] and "destroy" in text_of(menu)
    assert not [label for label in buttons(menu) if "Villager" in label or "Cart" in label]
    assert set(options_of(menu, "Another target")) >= {"Villager (BYSTANDER)", "Cart (OBJECT)"}
    odds = await table.private(table.ada, "odds", target="Bandit")
    assert re.search(r"Push: succeeds \d+% · falls into the pit \d+%", odds)


async def test_the_move_menu_names_the_ground_and_leads_toward_the_goal(table):
    await arrange(
        table,
        ("encounter add", {"creature": "Cart", "at": "C4"}),
        ("gm goal", {"side": "Party", "when": "Cart reaches A1:N1"}),
        ("gm map", {"terrain": "water", "squares": "B5"}),
    )
    menu = await tap(table, "Move")
    assert "Water: costs 2 to enter" in options_of(menu)["B5"]
    await table.choose(table.ada, menu, "goal", "Lead Cart toward the goal")
    assert (await table.who("Cart")).at[1] < 3


def corridor(**terrain):
    """Ada is at F6, and nobody is near."""
    return duel(None, {"at": (19, 19)}).do(Redraw(terrain=terrain))


def menu_for(table, card):
    session = Session(id=1, guild=1, channel=1, step=1, pack=table.pack, encounter=table.encounter)
    return [TurnMenus(session, table["Ada"], Caller(1, True)).card(card, page) for page in range(8)]


def test_squares_in_and_beyond_fire_are_offered_apart_with_a_warning():
    table = corridor(fire="G1:G20")
    menus = [row for post in menu_for(table, "move") for row in post.rows if not isinstance(row, list)]
    notes = {
        (option.label, menu.placeholder.split(":")[0]): option.description for menu in menus for option in menu.options
    }
    assert notes["G6", "Move through fire"].startswith("⚠️ Fire")
    assert notes["H6", "Move through fire"] == "⚠️ through fire"
    assert ("H6", "Move to a square") not in notes and not notes["E6", "Move to a square"]
    offered = {*choices.destinations(table.scene, table["Ada"], "move")}
    offered |= {*choices.hazardous_destinations(table.scene, table["Ada"], "move")}
    squares = [(x, y) for x in range(14) for y in range(14)]
    assert offered == {to for to in squares if legal(table.scene, Play(actor=0, card="move", to=to))}


def frightened(speed):
    """Of Bo, who is beside her and quicker, with fire behind her."""
    table = duel({"speed": speed}, {"stats": {"agl": 90}}).do(Redraw(terrain={"fire": "D1:D20", "water": "F8:T9"}))
    table["Ada"].applied += (Applied("fright", source=table["Bo"].id),)
    return table


def test_a_status_takes_from_the_offer_just_the_squares_that_it_forbids():
    table = frightened(6)
    table["Bo"].at = (9, 5)
    scene, ada = table.scene, table["Ada"]
    safe, hazardous = choices.destinations(scene, ada, "move"), choices.hazardous_destinations(scene, ada, "move")
    squares = scene.grid.squares(scene.grid.floor)
    assert {*safe, *hazardous} == {to for to in squares if legal(scene, Play(actor=0, card="move", to=to))}
    assert (4, 5) in safe and (2, 5) in hazardous and (6, 5) not in safe
    assert not choices.destinations(scene, ada, "lead")  # there is nobody to lead


def test_the_move_menu_neither_searches_the_map_nor_looks_for_foes_again_for_each_square():
    table = frightened(20)
    session = Session(id=1, guild=1, channel=1, step=1, pack=table.pack, encounter=table.encounter)
    with mock.patch.object(free_attacks, "holders", wraps=free_attacks.holders) as holders, work.metered() as meter:
        menu = TurnMenus(session, table["Ada"], Caller(1, True)).card("move")
    assert holders.call_count < 20 and meter.spent < 10_000
    assert any("free attack" in option.description for option in menu.rows[1].options)


def test_the_way_to_the_goal_goes_round_a_wall_and_ends_in_it():
    table = corridor(wall="G1:G12")
    table.do(SetCue(when=Reaches(subject=Subject(name="Ada"), squares="H6"), command=Win(side="Party")))
    way = []
    while to := choices.toward_goal(table.scene, table["Ada"], "move"):
        table["Ada"].at = to
        way.append(to)
    assert way[-1] == (7, 5) and len(way) == 3  # 14 squares, at speed 5
    assert choices.toward_goal(table.scene, table["Bo"], "move") is None


def test_fire_warns_of_all_who_would_stand_in_it():
    table = duel({"caster": "arcane", "spells": ["kindle"]}, None, fighter("Wet", "Party", (7, 6)))
    table.do(Redraw(terrain={"water": "H7"}))
    table.do(Add(sheet=table.pack.creatures["villager"], side="Foes", npc=True, role="bystander", at=(7, 5)))
    kindling = prepare(table.scene, Play(actor=0, card="kindle", target=1))
    assert caught(table.scene, kindling) == "also catches Ada (YOU), Villager (BYSTANDER)"
    assert list(table.scene.laid) == ["water"]


def test_what_blocks_a_shot_is_named_from_the_data():
    pack = house_pack(terrain={"hedge": {"blocks_shots": True, "impassable": True}})
    table = duel({"weapon": weapon(mode="ranged", range=9)}, {"at": (9, 5)}, pack=pack)
    table.do(Redraw(terrain={"hedge": "H1:H20"}))
    assert "Bo is behind a hedge" in menu_for(table, "attack")[0].embeds[0].description
