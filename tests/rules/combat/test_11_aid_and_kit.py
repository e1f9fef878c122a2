import pytest

from rules.flow.between_fights import aided, carried_out_of, fitted, rested
from rules.util.refusal import Refusal
from tests.support.scenes import duel


@pytest.mark.parametrize(("passed", "blood"), [(True, 30), (False, 10)])
def test_first_aid_is_tried_once_and_only_rest_refills_kit(passed, blood):
    table = duel({"kit": ["brandy"] * 2}).given("Ada", trauma=1).play("Ada", "brandy").given("Ada", blood=10)
    pack, ada = table.pack, table["Ada"]
    after = aided(pack, "Ada", fitted(pack, ada.sheet, carried_out_of(pack, ada)), passed=passed)
    assert (after.resources["blood"], after.used_kit) == (blood, ("brandy",))
    assert rested(pack, after, 1).used_kit == ()
    with pytest.raises(Refusal, match="has had first aid"):
        aided(pack, "Ada", rested(pack, after, 1), passed=True)
