from rules.model.commands import SetState
from tests.bot.features.campaign.test_rest import edit


async def test_odds_show_contests_and_subduing_on_a_foe_and_first_aid_on_a_friend(table):
    await table.ambush(count=1)
    odds = await table.private(table.ada, "odds", target="Bandit")
    assert all(row in odds for row in ("Attack to subdue", "Push", "Grapple", "Parley"))
    await edit(table, SetState(who=1, state="knocked_out"))
    odds = await table.private(table.ada, "odds", target="Bram")
    assert "First Aid" in odds
    assert "succeeds" in odds
