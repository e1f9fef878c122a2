"""The story's sentences read as English, whatever a pack or a GM has named things."""

import re
from dataclasses import replace

import pytest

from bot.render.describe import fate
from bot.render.descriptions.belongings import thing_phrase
from bot.render.events.states import now_phrase
from bot.render.summary import summarise
from bot.render.summary.grammar import in_sequence, predicates
from bot.render.wording import WORDING, key_of
from rules.combat.cards import is_dud
from rules.content.core import core_pack
from rules.model.commands import Redraw, SetCondition, SetState
from rules.model.events import (
    CardPlayed,
    CheckRolled,
    ConditionGained,
    Edited,
    GuardRaised,
    RoundBegan,
    TurnBegan,
    WoundEffectApplied,
)
from rules.model.settings import TableSettings
from tests.support import scenes
from tests.support.scenes import HIT, INJURY, TORSO, house_pack, rule
from tests.support.table import text_of

CHEST, KNEE, EAR, FAILS = 1, 46, 72, 100


def story(table, **options):
    return "\n".join(summarise(table.scene, table.events, **options))


def limping(table):
    """Ada wounds Bo's left knee, for a bad limp."""
    *earlier, wound = table.attack(HIT, scenes.LEFT_LEG, INJURY, KNEE)["Bo"].wounds
    table["Bo"].wounds = (*earlier, replace(wound, effect="wounded_leg"))
    table.events.append(WoundEffectApplied(1, "wounded_leg"))
    return table


def test_every_core_condition_wound_effect_and_dud_has_words():
    pack, scene = core_pack(), scenes.duel().scene
    duds = [card for name, card in pack.cards.items() if is_dud(scene, name)]
    named = {key_of(each.name) for each in (*pack.conditions.values(), *pack.wound_effects.values(), *duds)}
    assert named == set(WORDING.states)


@pytest.mark.parametrize(
    ("name", "phrase"),
    [
        ("Drunk", "is now **Drunk**"),
        ("Snow-blind", "is now **Snow-blind**"),
        ("Frostbitten", "is now **Frostbitten**"),
        ("On fire", "is now **On fire**"),
        ("Haste", "is now affected by **Haste**"),
        ("*Speed*", r"is now affected by **\*Speed\***"),
    ],
)
def test_a_house_condition_is_english_whether_adjective_or_noun(name, phrase):
    assert now_phrase(name) == phrase


def test_states_share_one_verb():
    assert predicates(["is limping badly", "is dazed", "is shaken"]) == ["is limping badly and dazed", "is shaken"]
    assert predicates(["is near panic", "is losing blood"]) == ["is near panic and is losing blood"]
    assert predicates(["is dazed", "can barely walk"]) == ["is dazed and can barely walk"]
    assert predicates(["is no longer dazed", "is no longer held"]) == ["is no longer dazed or held"]


def test_only_the_two_weightiest_consequences_are_told_and_the_fallen_do_not_limp():
    table = limping(scenes.duel())
    assert "limp" in story(table)
    table.events += [ConditionGained(1, name) for name in ("dazed", "suffering", "prone", "disarmed")]
    assert story(table, figures=False).endswith("Bo falls **prone** and is **disarmed**.")
    table.events.pop()
    assert story(table, figures=False).endswith(("**prone** and is dazed.", "**prone** and is groggy."))


def test_a_limp_is_no_news_of_someone_who_can_barely_walk():
    table = scenes.duel().given("Bo", ("right_leg", "thigh", "disabled", "disabled_leg"))
    told = story(limping(table))
    assert "left knee" in told and "limp" not in told


def test_a_hit_after_a_miss_says_whose_part_it_is_and_a_poison_comes_of_the_hit():
    def told(*dice):
        table = scenes.duel({"weapon": scenes.weapon(attacks=2)}).attack(*dice)
        table.events.append(ConditionGained(1, "poison"))
        return story(table, figures=False)

    miss, hit = (scenes.MISS, TORSO), (HIT, TORSO, FAILS, CHEST)
    assert "Bo's chest" in told(*miss, *hit)
    assert "poisoned" in told(*hit, *miss).partition("Then Ada")[0]


def test_nobody_is_said_to_be_dying_of_an_ear():
    table = scenes.duel().attack(HIT, scenes.HEAD, scenes.CRITICAL, EAR)
    assert fate(table.scene, table["Bo"]) == "dying (head: critical injury)"


def test_no_card_words_presume_that_it_was_played_before():
    assert not re.search(r"\b(another|more|again)\b", str(WORDING.actions))


def test_a_thing_that_changes_hands_has_an_article_or_a_count():
    things = ("weapon:club", 1), ("keepsake:a letter", 1), ("keepsake:crowns", 30)
    assert [thing_phrase(core_pack(), *each) for each in things] == ["the Club", "a letter", "30 crowns"]


def test_those_who_change_alike_share_a_sentence():
    round_of_ale = rule("on_play", {"do": "add_condition", "condition": "drunk", "who": "adjacent_enemies"})
    pack = house_pack(
        conditions={"drunk": {"name": "Drunk", "hit": -10}},
        cards={"toast": {"name": "Toast", "tags": ["innate"], "rules": [round_of_ale]}},
    )
    table = scenes.duel({}, {}, scenes.fighter("Cy", "Foes", (5, 6)), pack=pack).play("Ada", "toast")
    assert story(table) == "Ada uses **Toast**. Bo and Cy are now **Drunk**."


def test_a_house_action_is_named_before_its_effects():
    effects = (
        {"do": "remove_condition", "condition": "empty"},
        {"do": "change_resource", "resource": "ammo", "amount": 6},
    )
    pack = house_pack(
        resources={"ammo": {"name": "Ammo", "maximum": 6, "starts_full": True}},
        conditions={"empty": {"name": "Empty"}},
        cards={"reload": {"name": "Reload", "tags": ["innate"], "rules": [rule("on_play", *effects)]}},
    )
    table = scenes.duel(pack=pack).given("Ada", condition="empty", ammo=0).play("Ada", "reload")
    assert story(table) == "Ada uses **Reload** and is no longer Empty (ammo up to 100%)."


def test_standing_up_is_said_once():
    assert story(scenes.duel().given("Ada", condition="prone").play("Ada", "stand_up")) == "Ada stands up."


def test_a_bandage_is_seen_to_ease_pain():
    table = scenes.duel({"kit": ["bandage"]}).given("Ada", ("torso", "chest", "inhibited", "deep_wound"), pain=2.5)
    told = story(table.play("Ada", "bandage", "Ada"))
    assert told.startswith("Ada applies a **Bandage** and **stops the bleeding** (pain down to ")


def test_a_milder_pain_is_told_as_relief():
    table = scenes.duel({"kit": ["poppy_milk"]}).given("Ada", pain=9).play("Ada", "poppy_milk", "Ada")
    assert "is over the worst of the pain" in story(table) and "distracted" not in story(table)


def test_the_pain_catches_up_when_adrenaline_ends():
    table = scenes.duel().do(SetCondition(who=0, condition="adrenaline_surge", on=True, ticks=2)).given("Ada", pain=4)
    assert story(table.passes()) == "Ada passes. The pain catches up with Ada."


def test_a_club_gives_no_cut():
    table = scenes.duel({"weapon": scenes.weapon(damage=1, style="blunt")}).attack(HIT, TORSO, INJURY, CHEST)
    assert [each.effect for each in table.events if each.kind == "wound_effect_applied"] == ["shallow_cut"]
    assert "bleeding" in story(table) and "cut" not in story(table)
    assert "(injury, bleeding)" in story(table, figures=False)


def test_a_thrown_knife_and_a_club_are_told_apart():
    table = scenes.duel({"kit": ["throwing_knife"], "weapon": scenes.weapon(name="Club", style="blunt")})
    thrown = table.play("Ada", "throwing_knife", "Bo", (HIT, TORSO, FAILS, CHEST)).events
    table.attack(HIT, TORSO, FAILS, CHEST).events[:0] = thrown
    knife, club = story(table, figures=False).split(", then ")
    assert "**Throwing Knife**" in knife and club.startswith("follows up with the club")


def test_a_caster_in_their_own_blast_is_named_once():
    backfire = rule("on_play", {"do": "damage", "dp": 10, "damage": 0, "style": "fire", "who": "owner"})
    table = scenes.duel(pack=house_pack(cards={"flare": {"name": "Flare", "tags": ["innate"], "rules": [backfire]}}))
    told = story(table.play("Ada", "flare", dice=(TORSO, FAILS, CHEST)), figures=False)
    assert told == "Ada uses **Flare** and is singed on the chest by Flare (flesh wound)."


def test_cards_played_in_a_row_share_a_sentence():
    assert (
        in_sequence("Bo plays **Brace**", "plays **Feint** and misses")
        == "Bo plays **Brace** and **Feint**, and misses"
    )
    assert in_sequence("Bo stands up, then retches", "flees") == "Bo stands up, retches, then flees"


def test_the_bloodless_lose_a_limb_without_bleeding():
    def told(**sheet):
        table = scenes.duel({"weapon": scenes.weapon(style="blade")}, sheet)
        return story(table.attack(HIT, scenes.LEFT_LEG, scenes.CRITICAL, KNEE, FAILS), figures=False)

    assert "(severed, bleeding)" in told() and "(severed)" in told(lacks=["blood"])


def test_a_failure_to_stabilise_names_the_patient_when_no_card_was_played():
    table = scenes.duel()
    table.events = [CheckRolled(0, "mnd", "", FAILS, 50, [], occasion="stabilise", patient=1)]
    assert story(table, figures=False) == "Ada tries to stabilise Bo, but cannot."


def test_that_nobody_strikes_to_kill_is_said_once_and_not_of_each_blow():
    table = scenes.duel({"weapon": scenes.weapon(style="blunt")})
    table.encounter.settings = TableSettings(lethal=False)
    table.attack(HIT, TORSO, INJURY, CHEST).events[:0] = [RoundBegan(1)]
    assert story(table, figures=False) == "**Round 1**\nNobody here strikes to kill. Ada strikes Bo's chest (injury)."


def test_a_card_is_told_in_other_words_when_it_is_played_again():
    table, told = scenes.duel(), []
    for _ in range(3):
        table.given("Ada", hand=["heavy_blow"]).play("Ada", "heavy_blow", "Bo", (scenes.MISS, TORSO))
        told.append(story(table).partition("**Heavy Blow**")[0])
        while table.up != ["Ada"]:
            table.passes()
    assert told == ["Ada plays ", "Using ", "Ada plays "]


def test_npcs_who_only_defend_share_a_sentence():
    table = scenes.duel({}, {}, scenes.fighter("Cy", "Foes", (5, 6)))
    table.events = []
    for who in 1, 2:
        table.events += [TurnBegan(who), CardPlayed(who, None, "defend", "tactics"), GuardRaised(who, 10)]
    assert story(table) == "Bo and Cy brace for the next blow."


def test_a_cue_tells_of_a_door_as_it_is_seen_and_not_how_hard_its_lock_is():
    table = scenes.duel()
    doors = [{"at": "1", "state": "locked", "difficulty": -20}, {"at": "2", "difficulty": 10}, {"at": "C1-C2"}]
    table.events = [Edited(Redraw(terrain={"rough": "A1, A3:B8"}, doors=doors), unbidden=True)]
    assert story(table) == (
        "There is now **rough ground** at A1 and from A3 to B8. Door 1 is now **locked**. "
        "A **shut** door now stands between C1 and C2."
    )


def test_a_ruling_that_someone_is_out_is_told_once():
    table = scenes.duel({}, {}, scenes.fighter("Cy", "Foes", (5, 6))).do(SetState(who=1, state="surrendered"))
    assert story(table).count("surrender") == 1


def test_a_cards_own_line_may_name_the_foe_whom_it_goes_on_to_hit():
    blast = rule("on_play", {"do": "damage", "dp": 10, "damage": 0, "who": "target"})
    card = {
        "name": "Squib",
        "tags": ["innate"],
        "target": "enemy",
        "rules": [blast],
        "lines": {"play": "startles {foe}"},
    }
    table = scenes.duel(pack=house_pack(cards={"squib": card})).play("Ada", "squib", "Bo", (TORSO, FAILS, CHEST))
    assert story(table).startswith("Ada startles Bo (**Squib**) and ")


async def test_a_gms_status_is_told_once_and_in_turns(table):
    await table.ambush()
    prone = text_of(await table.public(table.gm, "gm status", who="Ada", status="prone", ticks=4))
    assert "The GM rules that Ada is **prone** for 2 turns.\n" in prone
    drunk = text_of(await table.public(table.gm, "gm status", who="Foes", status="Drunk", hit=-10))
    assert "The GM rules that everyone in Foes is **Drunk** (−10 to hit).\n" in drunk and drunk.count("Drunk") == 1
    sober = text_of(await table.public(table.gm, "gm status", who="Foes", status="Drunk", clear=True))
    assert "everyone in Foes is no longer Drunk.\n" in sober and sober.count("Drunk") == 1


async def test_an_object_comes_and_goes_as_a_thing(table):
    await table.ambush()
    assert "Cart is placed on the map." in text_of(await table.public(table.gm, "encounter add", creature="Cart"))
    assert "Cart is taken off the map." in text_of(await table.public(table.gm, "encounter remove", who="Cart"))
