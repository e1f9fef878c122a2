import pytest

from rules.util.names import find, fold, matches
from rules.util.numbers import read_number


def found(typed, *names):
    return [name for name, _ in matches(typed, [(name, name) for name in names])]


def test_a_number_matches_whole():
    assert found("Bandit 1", "Bandit 10", "Bandit 21") == []
    assert found("bandit1", "Bandit 10", "Bandit 1") == ["Bandit 1"]
    assert found("1", "11. head", "1. torso") == ["1. torso"]
    assert found("#1", "Ford #12", "Mill #1") == ["Mill #1"]
    assert found("Bandit 12", "Bandit 1 2") == []
    assert found("band", "Bandit 1", "Bandit 10", "Old Bandit") == ["Bandit 1", "Bandit 10"]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        *[("Ka’ra", "Ka'ra"), ("Ka´ra", "Kaʼra"), ("“Red” Tom", '"Red" Tom'), ("Anne–Marie", "Anne-Marie")],
        *[("Wait…", "Wait..."), ("Old\u00a0To\u200bm\ufeff", "Old Tom"), ("Ａｄａ", "𝐀𝐝𝐚"), ("МОЙ", "Мои\u0306")],
        *[("Bjorn", "Bjørn"), ("Lukasz", "Łukasz"), ("Dorde", "Đorđe"), ("Aelfric", "Ælfric"), ("Strauss", "Strauß")],
        *[("Thora", "Þóra"), ("Isik", "Işık"), ("Nguyen", "Nguyễn"), ("ｶﾞﾝ", "ガン")],
    ],
)
def test_a_phones_punctuation_and_plain_letters_make_the_same_name(typed, name):
    assert fold(typed) == fold(name) == fold(fold(name))


@pytest.mark.parametrize(("one", "other"), [("Мои", "Мой"), ("カン", "ガン"), ("は", "ぱ"), ("Ada", "Ада")])
def test_marks_in_other_scripts_make_another_name(one, other):
    assert found(one, other) == found(other, one) == []


def test_an_exact_name_wins_over_a_folded_one():
    names = [(name, name) for name in ("O'Dell", "O’Dell", "Bjørn", "Bjorn")]
    assert [find(name, names, "character") for name, _ in names] == [name for name, _ in names]
    assert find("bjørn", names, "character") == "Bjørn"


def test_a_number_is_read_as_people_type_it():
    assert read_number(" 61 % ") == read_number("６１％") == (61, False, "%")
    assert read_number("+1,5L") == (1.5, True, "l")
    assert read_number("− 2") == read_number("\u200e–2") == (-2, True, "")
    assert read_number("40 per cent").unit == "percent"
    assert [read_number(typed) for typed in ("", "nan", "inf", "1,000", "1 2", "--1", "9" * 400)] == [None] * 7
