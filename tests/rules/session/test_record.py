import json

from rules.session.record import ENTRY, read_entry


def test_the_english_in_a_release_1_entry_is_read_as_ids():
    check = {"kind": "check_rolled", "who": 0, "stat": "tgh", "roll": 1, "target": 50, "reasons": []}
    events = [
        check | {"purpose": "to keep the limb"},
        check | {"purpose": "for Poison"},
        {"kind": "resource_changed", "who": 0, "resource": "morale", "amount": -2, "cause": "an injury"},
    ]
    entry = read_entry(json.dumps({"command": {"kind": "expire"}, "events": events}).encode())
    limb, poison, morale = entry.events
    assert (limb.occasion, poison.occasion, poison.purpose, morale.origin) == ("keep_limb", "card", "Poison", "injury")
    poison.purpose = "for a card with an odd name"
    assert read_entry(ENTRY.dump_json(entry)) == entry
