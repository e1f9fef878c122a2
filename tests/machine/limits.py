"""Discord's limits on a request, checked here because simcord enforces only some of them."""

import re

MAX_FILE = 10 * 2**20


def _within(text, limit, what, least=0):
    assert least <= len(text or "") <= limit, f"{what} has {len(text or '')} characters: {text!r:.200}"
    assert not least or text.strip(), f"{what} is blank"
    return len(text or "")


def check_choices(choices):
    assert len(choices) <= 25, "too many suggestions"
    for choice in choices:
        _within(choice["name"], 100, "a suggestion", least=1)
        _within(str(choice["value"]), 100, "a suggestion's value", least=1)


def check_message(body, *, new):
    content, embeds, rows = body.get("content"), body.get("embeds") or [], body.get("components") or []
    _within(content, 2000, "the content")
    _within(str(body.get("nonce", "")), 25, "the nonce")
    assert not new or (content or "").strip() or embeds or rows or body.get("attachments"), "an empty message"
    assert len(embeds) <= 10 and len(body.get("attachments") or []) <= 10, "too many embeds or files"
    assert sum(map(_embed_size, embeds)) <= 6000, "the embeds are too long together"
    assert len(rows) <= 5, "too many rows"
    ids = [control["custom_id"] for row in rows for control in row["components"]]
    assert len(ids) == len(set(ids)), f"a custom id is repeated: {ids}"
    for row in rows:
        assert 1 <= len(row["components"]) <= 5, "a row is empty or too full"
        for control in row["components"]:
            _check_control(control, alone=len(row["components"]) == 1)


def _embed_size(embed):
    fields = embed.get("fields", [])
    assert len(fields) <= 25, "too many fields"
    size = (
        _within(embed.get("title"), 256, "a title")
        + _within(embed.get("description"), 4096, "a description")
        + _within(embed.get("footer", {}).get("text"), 2048, "a footer")
        + sum(_within(f["name"], 256, "a field's name") + _within(f["value"], 1024, "a field") for f in fields)
    )
    assert size or "image" in embed, "an empty embed"
    return size


def _check_control(control, *, alone):
    _within(control["custom_id"], 100, "a custom id", least=1)
    if "options" not in control:
        _within(control["label"], 80, "a button's label", least=1)
        return
    values = [option["value"] for option in control["options"]]
    assert alone, "a menu shares its row"
    assert 1 <= len(values) <= 25 and len(values) == len(set(values)), f"a menu's values are {values}"
    _within(control.get("placeholder"), 150, "a placeholder")
    for option in control["options"]:
        _within(option["label"], 100, "an option's label", least=1)
        _within(option["value"], 100, "an option's value", least=1)
        _within(option.get("description"), 100, "an option's description")


def pinged_by(body):
    """The users whom a message notifies. Without `allowed_mentions`, Discord would notify all that it names."""
    mentioned = {int(user) for user in re.findall(r"<@!?(\d+)>", body.get("content") or "")}
    if not body.get("content"):
        return set()
    allowed = body.get("allowed_mentions")
    assert allowed is not None and not allowed.get("parse") and not allowed.get("roles"), f"mentions are {allowed}"
    return mentioned & set(map(int, allowed.get("users", [])))
