"""House rules of formats 1 and 2 keep their meaning over the wound rules that came with format 3."""

import pytest

from rules.content.core import core_pack
from rules.tools.house_rules import overlay
from rules.util.refusal import Refusal
from tests.support.scenes import CRITICAL, FLESH, HIT, INJURY, LEFT_ARM, duel, release_2_rules, reserve, weapon

CORE = core_pack()


@pytest.fixture(params=[1, 2])
def stored(request):
    """Lays packs of an older format, as a server has them stored."""

    def lay(*texts, base=CORE):
        for text in texts:
            base = overlay(base, f"format = {request.param}\n{text}".encode(), stored=True)
        return base

    return lay


def blood_ladder(pack):
    return sorted(each.at["blood"] for each in pack.conditions.values() if "blood" in each.at)


def test_sensitivity_still_sets_both_multipliers_and_clearing_it_still_means_1(stored):
    pack = stored('clear = ["parts.arm.thumb.sensitivity"]\nparts.arm.hand.sensitivity = 4\nparts.arm.elbow.artery = 2')
    assert [pack.parts["arm"][part].multipliers for part in ("hand", "thumb")] == [(4, 4), (1, 1)]
    assert pack.parts["arm"]["elbow"].multipliers == CORE.parts["arm"]["elbow"].multipliers


def test_a_newer_pack_can_set_one_multiplier_over_an_older_sensitivity(stored):
    pack = overlay(stored("parts.arm.hand.sensitivity = 4"), b"format = 3\nparts.arm.hand.trauma = 1")
    assert pack.parts["arm"]["hand"].multipliers == (4, 1)


@pytest.mark.parametrize(
    ("texts", "ladder"),
    [
        (["conditions.lightheaded.at.blood = 15"], [15, 20, 30]),
        (["conditions.pale.at.blood = 5"], [5, 10, 20, 30]),
        (["conditions.bleeding_out.at.blood = 15", "conditions.pale.at.blood = 40"], [10, 15, 30, 40]),
        (["conditions.lightheaded.hit = -1", "conditions.pale.at.blood = 25"], [10, 20, 25, 30]),
        (['clear = ["conditions.lightheaded.at"]', "conditions.pale.at.blood = 15"], [15, 20, 30]),
        (["resources.blood.maximum = 30"], [5, 15, 25]),
        (["resources.blood.maximum = 100\nconditions.hypovolemic_shock.at.blood = 60"], [10, 20, 60]),
    ],
)
def test_a_rung_of_its_own_sits_on_the_blood_ladder_that_it_was_written_for(stored, texts, ladder):
    assert blood_ladder(stored(*texts)) == ladder


def test_a_rung_in_a_pack_of_today_sits_on_todays_ladder():
    assert blood_ladder(overlay(CORE, b"format = 3\nconditions.pale.at.blood = 10")) == [5, 10, 15, 25]


def test_its_own_prone_is_not_put_on_by_injuries_nor_ended_by_stand_up(stored):
    pack = stored("conditions.prone.hit = -40")
    assert (pack.conditions["prone"].dodge, list(pack.injuries)) == (0, ["disarmed"])
    assert "stand_up" not in pack.cards


@pytest.mark.parametrize(
    ("text", "gone"),
    [
        ('cards.stand_up.text = "A joke"', "prone"),
        ('cards.rise.name = "Stand up"', "prone"),
        ('items.pick_up.name = "Tonic"', "disarmed"),
    ],
)
def test_nobody_is_left_with_a_status_whose_remedy_has_given_way(stored, text, gone):
    pack = stored(text)
    assert gone not in pack.conditions and pack.injuries.keys() == pack.recoveries.keys()


def test_its_own_crawl_is_no_effort(stored):
    pack = stored('cards.crawl.tags = ["innate"]')
    assert pack.efforts == ["call_out", "get_up", "hang_on"] and not pack.cards["crawl"].rules


def test_without_adrenaline_the_pain_is_felt_at_once(stored):
    pack = stored('clear = ["conditions.adrenaline_surge"]')
    table = duel({"weapon": weapon(damage=8)}, pack=pack).attack(HIT, INJURY, aim="torso.chest")
    assert table.facts("Bo", "conditions") == ["distracted"]


def test_without_inspiration_there_is_no_calling_out(stored):
    users = [
        f"{section}.{key}.rules = []"
        for section in ("cards", "spells")
        for key, card in getattr(release_2_rules(), section).items()
        if "inspiration" in card.model_dump_json() and f"{section}.{key}" not in CORE.newer
    ]
    assert stored("\n".join(['clear = ["conditions.inspiration"]', *users])).efforts == ["crawl", "get_up", "hang_on"]


def test_a_table_of_parts_that_hang_from_nothing_loses_the_whole_limb_as_it_did(stored):
    pack = stored(
        """clear = ["parts.arm", "parts.leg", "parts.head"]
        parts.arm = { near = { roll = [1, 50], sensitivity = 0.5 }, far = { roll = [51, 100] } }
        parts.leg.whole.roll = [1, 100]
        parts.head.whole.roll = [1, 100]"""
    )
    table = duel(None, None, reserve(), pack=pack).attack(HIT, LEFT_ARM, CRITICAL, 1, 100)
    assert table.facts("Bo", "severed", "pain", "trauma") == (["left_arm"], 2.5, 2)


@pytest.mark.parametrize("aimed", [-5, -35])
def test_a_part_is_still_harder_to_hit_than_its_location(stored, aimed):
    table = duel(pack=stored(f"numbers.aimed = {aimed}")).attack(HIT, FLESH, aim="head.neck")
    assert table.one("attack_rolled").needed == 50 + aimed - 10


def test_its_own_defend_is_no_breath_and_does_not_say_so(stored):
    pack = stored('cards.defend.rules = [{ trigger = "on_play", effects = [{ do = "add_guard", amount = 25 }] }]')
    table = duel(pack=pack).given("Ada", ("torso", "chest", "inhibited", "deep_wound")).play("Ada", "defend")
    assert table.facts("Ada", "blood") == 47
    assert pack.cards["defend"].text == "More guard against the next to-hit roll, until your next turn."


def test_over_the_rules_of_0_2_it_gives_what_it_gave_then(stored):
    pack = stored(
        "parts.arm.hand.sensitivity = 4\nconditions.pale.at.blood = 5\nconditions.prone.hit = -40",
        base=release_2_rules(),
    )
    assert [pack.parts["arm"][part].multipliers for part in ("hand", "elbow")] == [(4, 4), (1.5, 1.5)]
    assert (blood_ladder(pack), pack.conditions["prone"].hit, pack.injuries) == ([5, 10, 20, 30], -40, {})


def test_a_style_is_changed_key_by_key_in_any_format():
    blade = overlay(CORE, b"styles.blade.trauma = 2").styles["blade"]
    assert (blade.trauma, blade.limb_bleeding) == (2, (1, 2, 3))


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ('creatures.ghoul.lacks = ["blod"]', 'creatures.ghoul.lacks: there is no resource or condition "blod"'),
        ('encounters.crypt.groups = [{ creature = { name = "Ghoul", lacks = ["blod"] } }]', "groups[0].creature.lacks"),
        ('conditions.prone.injury.parts = ["nee"]', 'conditions.prone.injury.parts: there is no part "nee"'),
        ("cards.pray.effort = true", '"innate"'),
        ("cards.defend.effort = true", "cannot be an effort"),
    ],
)
def test_a_slip_in_the_new_keys_is_named(text, fault):
    with pytest.raises(Refusal) as caught:
        overlay(CORE, f"format = 3\n{text}".encode())
    assert fault in caught.value.reason


def test_what_was_cleared_stays_out_of_the_sheets_that_have_gained_it(stored):
    pack = stored('clear = ["cards.flurry", "creatures.barrow_dead.shield"]\ncharacters.ada.deck = ["feint"]')
    assert "flurry" in CORE.creatures["cultist"].deck
    assert pack.creatures["cultist"].deck == [card for card in CORE.creatures["cultist"].deck if card != "flurry"]


def test_two_packs_can_each_clear_something_that_one_sheet_has_gained(stored):
    pack = stored(
        'clear = ["cards.flurry"]\ncharacters.ada.deck = ["feint"]',
        'clear = ["cards.all_out_attack"]\ncharacters.bram.deck = ["feint"]\ncreatures.berserker.deck = ["feint"]',
    )
    assert {"flurry", "all_out_attack"}.isdisjoint(pack.creatures["cultist"].deck)
