from bot.cli import main
from tests.support.paths import EXAMPLES

DUEL = EXAMPLES / "duel.json"


def test_the_example_duel_goes_as_it_expects(capsys):
    assert main(["replay", str(DUEL)]) == 0
    story, complaints = capsys.readouterr()
    assert story.startswith("Duel at the Ford") and "forearm" in story
    assert not complaints


def test_the_duel_fails_once_the_cut_goes_wide(tmp_path, capsys):
    wide = tmp_path / "wide.json"
    wide.write_text(DUEL.read_text().replace("[20, 45, 60]", "[90]"))
    assert main(["replay", str(wide)]) == 1
    assert "step 4: outcomes: expected ['hit'], got ['miss']" in capsys.readouterr().err
