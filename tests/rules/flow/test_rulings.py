"""An Act that holds play for the GM."""

import pytest

from rules.model.commands import Adjudicate, Configure, Expire, Undo
from rules.session.history import rewind
from rules.util.refusal import Refusal
from tests.support.scenes import TORSO, reserve
from tests.support.staging import at, someone, stage, told, where


def held(**options):
    return stage(reserve(), bo="C2", **options).play("Ada", "act", "Bo", say="Yield!", stat="cha", asks=True)


def rule_on(table, dice=(), **ruling):
    return table.do(Adjudicate(turn=table.encounter.attempt.turn, who=table["Bo"].id, **ruling), dice)


def test_an_act_that_asks_for_a_ruling_holds_play_before_any_die_and_calls_the_gm():
    table = stage(someone("Cy", "Party", "K9"), order="sides").play(
        "Ada", "act", "Bo", say="Yield!", stat="cha", asks=True
    )
    assert table.encounter.awaited == [1] and table.one("ruling_asked")
    assert "ruling" in table.refused("Cy", "defend").reason and "ruling" in table.refused("Ada", "defend").reason


def test_a_plain_act_is_rolled_at_once_unless_every_act_is_held():
    assert stage().play("Ada", "act", say="Hm.", stat="per", dice=[1]).up == ["Bo"]
    table = stage()
    table.do(Configure(settings=table.encounter.settings.model_copy(update={"hold_act": True})))
    assert table.play("Ada", "act", say="Hm.", stat="per").encounter.attempt


@pytest.mark.parametrize(
    ("roll", "status", "words"), [(39, "surrendered", "He kneels."), (40, "standing", "He spits.")]
)
def test_the_gms_check_decides_the_outcome_and_the_words(roll, status, words):
    table = rule_on(
        held(), [roll], stat="cha", difficulty=-10, upshot="gives_up", text="He kneels.", otherwise="He spits."
    )
    assert (table.facts("Bo", "status"), told(table), table.encounter.attempt) == (status, [words], None)
    assert "Ada" not in table.up


@pytest.mark.parametrize(("roll", "status"), [(69, "surrendered"), (70, "standing")])
def test_a_contest_is_her_stat_and_50_less_his(roll, status):
    table = rule_on(held(sheet={"stats": {"cha": 70}}), [roll], stat="cha", against="mnd", upshot="gives_up")
    assert table.facts("Bo", "status") == status


def test_a_waived_check_rolls_nothing_and_each_outcome_comes_about():
    assert where(rule_on(held(), upshot="moved", to=at("H8")), "Bo") == "H8"
    assert where(rule_on(held(), upshot="moved", squares=2), "Bo") == "E2"
    assert rule_on(held(), (TORSO, 50), upshot="wounded").facts("Bo", "injuries") == {"torso": 1}
    assert "blinded" in rule_on(held(), upshot="status", status="blinded").facts("Bo", "conditions")
    assert rule_on(held()).up == ["Bo"]


def test_whoever_is_driven_at_a_pit_may_fall():
    assert rule_on(held(terrain={"pit": "D2"}), [100], upshot="moved").facts("Bo", "status") == "fled"


def test_unanswered_at_the_deadline_it_is_a_plain_act_and_no_miss_of_hers():
    table = held().do(Expire(), [1])
    assert table.one("check_rolled") and table.up == ["Bo"] and not table.all("deadline_missed")


def test_a_ruling_counts_once_and_an_undo_asks_for_it_again():
    table = held()
    before, ruling = table.encounter, Adjudicate(turn=table.encounter.attempt.turn, who=1, upshot="gives_up")
    with pytest.raises(Refusal, match="settled"):
        table.do(ruling).do(ruling)
    table.encounter, _ = rewind(table.encounter, before, Undo(seed=2), 0)
    assert rule_on(table).facts("Bo", "status") == "standing" and table.up == ["Bo"]


def test_a_ruling_that_cannot_be_is_refused_before_the_dice():
    with pytest.raises(Refusal, match="Ada stands on B2"):
        rule_on(held(), stat="str", upshot="moved", to=at("B2"))
