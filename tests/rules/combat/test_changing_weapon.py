"""A weapon that is taken up counts at once, within the same step."""

from tests.support.scenes import MISS, TORSO, duel, house_pack, rule


def test_a_quick_draw_strikes_with_the_new_weapon():
    card = {"target": "enemy", "rules": [rule("on_play", {"do": "change_weapon"}, {"do": "attack"})]}
    table = duel({"weapon": "club", "spare_weapons": ["dagger"]}, pack=house_pack(cards={"quick_draw": card}))
    table.given("Ada", hand=["quick_draw"]).play("Ada", "quick_draw", "Bo", [MISS, TORSO], weapon="dagger")
    assert table.one("attack_rolled").weapon == "Dagger"
