"""What people type into options, through the real bot."""

from bot.features.encounter import store as saved
from rules.content.sheet import Sheet
from tests.support.sheets import save_sheets


async def test_removing_bandit_1_twice_removes_nobody_else(table):
    await table.gather(count=10)
    await table.public(table.gm, "encounter add", creature="Bandit", name="Old Bandit 1")
    await table.public(table.gm, "encounter remove", who="Bandit 1")
    assert 'no combatant called "Bandit 1"' in await table.private(table.gm, "encounter remove", who="Bandit 1")
    assert "Bandit 10" in await table.suggested(table.gm, "encounter remove", "who", "bandit1")


async def test_names_typed_on_a_phone_are_found_and_not_doubled(table):
    sheets = [Sheet(name=name) for name in ("Ka'ra", "Bjørn", "O'Dell", "Мой")]
    await save_sheets(table.bot.database, table.guild.id, table.ada.id, sheets)
    assert "Ka'ra" in await table.private(table.ada, "character show", character="Ka’ra")
    assert "Bjørn" in await table.private(table.ada, "character show", character="Bjorn")
    await table.run(table.ada, "character import", file=("two.csv", "name,str\nO’Dell,60\nМои,60".encode()))
    assert await table.suggested(table.ada, "character show", "character") == ["Bjørn", "Ka'ra", "O’Dell", "Мои", "Мой"]


async def test_a_sign_adds_or_takes_away_in_any_unit(table):
    await table.gather()
    for resource, value, points in [
        *[("blood", "4L", 40), ("blood", "+1L", 50), ("blood", "−1,5 litres", 35), ("blood", "-10%", 30)],
        *[("blood", "+3 points", 33), ("blood", "+200 ml", 35), ("blood", "+9 L", 50)],
        *[("pain", "2", 2), ("pain", "+1", 3), ("pain", "+10 percent", 4), ("pain", "-90%", 0)],
    ]:
        await table.public(table.gm, "gm set", who="Ada", resource=resource, value=value)
        assert (await table.who("Ada")).resources[resource] == points, value
    for value, cause in [("-1", "-1L or -2%"), ("6L", "0 to 50"), ("2 pints", "40%")]:
        assert cause in await table.private(table.gm, "gm set", who="Ada", resource="blood", value=value)


async def test_lengths_of_time_are_read_as_people_write_them(table):
    await table.public(table.gm, "encounter start")
    for typed, hours in [("1,5 days", 36), ("1h30m", 1.5), ("1 day and 2 hours", 26), ("1 week", 168), ("Off", 0)]:
        await table.public(table.gm, "encounter settings", deadline=typed)
        assert (await table.state()).settings.deadline_hours == hours
    for typed, cause in [("+2h", "without + or -"), ("1h30", "12h"), ("2 moons", "12h")]:
        assert cause in await table.private(table.gm, "encounter settings", deadline=typed)


async def test_a_time_zone_is_the_one_meant_or_a_choice_of_those_it_could_be(table):
    await table.public(table.gm, "encounter start")
    for typed, zone in [
        *[("BST", "Europe/London"), ("+05:30", "Asia/Kolkata"), ("são paulo", "America/Sao_Paulo")],
        *[("Japan", "Asia/Tokyo"), ("PDT", "America/Los_Angeles"), ("Europe/Oslo", "Europe/Oslo"), ("utc", "UTC")],
    ]:
        await table.public(table.gm, "encounter settings", time_zone=typed)
        assert (await table.state()).settings.time_zone == zone
    for typed, zones in [
        ("MST", ["America/Denver", "America/Phoenix"]),
        ("CET", ["Europe/Berlin", "Africa/Algiers"]),
        ("IST", ["Asia/Kolkata", "Europe/Dublin"]),
        ("UTC+2", ["Europe/Athens", "Africa/Johannesburg"]),
        ("GMT−5", ["America/New_York", "America/Panama"]),
    ]:
        refusal = await table.private(table.gm, "encounter settings", time_zone=typed)
        offered = await table.suggested(table.gm, "encounter settings", "time_zone", typed)
        assert all(zone in refusal.replace("\\", "") and zone in offered[:5] for zone in zones), typed
        assert not {"Europe/Amsterdam", "Africa/Abidjan"} & set(offered[:2])
    assert "such as Berlin" in await table.private(table.gm, "encounter settings", time_zone="ART")  # not Jakarta


async def test_what_is_not_a_square_gets_an_example_of_one(table):
    await table.ambush()
    await table.public(table.gm, "encounter add", creature="Wolf", name="Beast")
    for typed in ("4E", "north", "east", "3,4"):
        assert "such as C4" in await table.private(table.ada, "move", to=typed)
    assert "such as C4" in await table.private(table.ada, "sprint", to="north")
    assert "such as C4" in await table.private(table.ada, "orders queue", action="move north")
    assert "such as C4" in await table.private(table.gm, "gm place", who="Ada", at="4E")


async def test_a_part_of_the_body_is_found_by_its_words(table):
    await table.gather()
    for where in ("left thigh", "Left Eye", "the neck", "leg, right"):
        await table.public(table.gm, "gm wound", who="Ada", where=where, kind="flesh wound")
    places = [("left_leg", "thigh"), ("head", "left_eye"), ("head", "neck"), ("right_leg", "thigh")]
    assert [(wound.location, wound.part) for wound in (await table.who("Ada")).wounds] == places
    for command, option in [("gm wound", "where"), ("gm heal", "wound")]:
        refusal = await table.private(table.gm, command, who="Ada", **{option: "thigh"})
        assert "left leg: thigh" in refusal and "right leg: thigh" in refusal
    for wound in ("left thigh", "2"):
        await table.public(table.gm, "gm heal", who="Ada", wound=wound)
    assert [(wound.location, wound.part) for wound in (await table.who("Ada")).wounds] == places[1::2]


async def test_an_order_aims_at_a_part_and_reads_its_number(table):
    await table.ambush()
    line = {"action": "attack the nearest", "aim": "left thigh", "if_": "pain ≥ 60 per cent"}
    await table.run(table.ada, "orders standing", **line)
    [order] = (await table.who("Ada")).standing_orders
    assert (order.aim, order.when.percent) == ("left_leg.thigh", 60)
    assert "whole percentage" in await table.private(table.ada, "orders standing", action="defend", if_="blood 3L")
    assert "left leg" in await table.private(table.ada, "attack", target="Bandit 1", aim="left")


async def test_forgetting_the_wolf_twice_leaves_the_dire_wolf(table):
    for name in ("Wolf", "Dire Wolf"):
        await saved.save(table.bot.database, table.guild.id, table.gm.id, Sheet(name=name))
    assert (await table.private(table.gm, "gm forget", name="wolf")).startswith("Wolf is no longer")
    assert "whole name" in await table.private(table.gm, "gm forget", name="Wolf (creature)")
    assert await table.suggested(table.gm, "gm forget", "name") == ["Dire Wolf (creature)"]
