"""Players' words, as read by simcord's renderer for Discord and by markdown-it for the log."""

from random import Random

import pytest
from markdown_it import MarkdownIt
from simcord.preview._markdown import markdown_tokens

from bot.framework.messages.prose import prose, prose_excerpt, prose_for_file, prose_pages

WOLF = "<:_dire_wolf_:123456789012345678>"
KNOWN = {"users": {"1": "u"}, "roles": {"1": "r"}, "channels": {"1": "c"}, "commands": {"1": "cmd"}, "everyone": True}
STYLES = {"em", "strong", "s", "spoiler"}
VIEWER = MarkdownIt("gfm-like")  # CommonMark with HTML, tables, strike-through and bare links
FORBIDDEN = [
    *("<@1>", "<@&1>", "<#1>", "</cmd:1>", "<t:1>", "@everyone", "@here", "&amp;", "<b>", "<!-- x", "`x`", "```"),
    *("[a](https://a.example)", "![a](b)", "[a]: b", "<https://a.example>", "https://a.example", "www.example.com"),
    *("# x", "### x", "-# x", "- x", "+ x", "+", "* x", "1. x", "1)\tx", "---", "===", "___", "~~~", "__x__", ":-:"),
]
PIECES = [*FORBIDDEN, *"*_~|\\> \t\n\r\u2028\u202e\xa0.“א", "**", "***", "~~", "||", "\n> ", "\n>>> ", "\n\n", "    "]
PIECES += ["word", " and ", "é"] * 6


def shown(markdown):
    """Each character that a reader sees, with its styles. Anything that prose may not make fails here."""
    seen, styles = [], []

    def read(tokens):
        for token in tokens:
            kind, _, edge = token["type"].partition("_")
            if kind == "text":
                seen.extend((each, set(styles)) for each in token["content"] if each not in "\u200a\u200b")
            elif kind in STYLES:
                (styles.append if edge == "open" else styles.remove)(kind)
            elif kind == "blockquote":
                assert "quote" not in styles
                styles.append("quote")
                read(token["children"])
                styles.remove("quote")
            else:
                assert kind in ("paragraph", "inline", "break"), markdown
                read(token.get("children", ()))
                if kind != "inline":
                    seen.append(("\n", set()))

    read(markdown_tokens(markdown, context=KNOWN))
    return seen


def text_of(markdown, style=None):
    return "".join(each for each, styles in shown(markdown) if style is None or style in styles).strip()


def letters(markdown):
    """Quotes are left out: the renderer carries one on into the next line, which Discord does not."""
    return [(each, styles - {"quote"}) for each, styles in shown(markdown) if each.isalnum()]


def jumbles(count, length=16):
    chance = Random(1)
    return ["".join(chance.choices(PIECES, k=length)) for _ in range(count)]


@pytest.mark.parametrize(
    "typed",
    [
        'She goes in *low*, under the club. "For the mill!"',
        "_Slowly_, **then *all* at once**, ***now***, *not **yet** now*, ~~never~~, un*believ*able.",
        "He is ||the *heir*||.\n\n> Come at dusk.\n> \n> Alone.\n\nShe burns it.",
    ],
)
def test_emphasis_quotes_and_paragraphs_are_kept(typed):
    assert prose(typed) == typed


@pytest.mark.parametrize(
    "typed",
    [
        *("a well-aimed blow - 3 times", "5 * 3 * 2", "5*3 and 4*2", "snake_case_name", "1. Run\n2. Hide", "* * *"),
        *("- Who goes there?\n- Me.", "— Nobody.", "C:\\dir\\", "¯\\_(ツ)_/¯", "*unclosed", "||||", ">.<", "f****"),
    ],
)
def test_ordinary_prose_shows_as_typed(typed):
    assert shown(prose(typed)) == [(each, set()) for each in f"{typed}\n"]


@pytest.mark.parametrize(
    "around", ["{}", "a\n{}", "a\r    {}", "a\u2028\u202e{}", "> {}", ">>> a\n{}", "||{}||", "\\ {}"]
)
def test_nothing_else_is_live(around):
    for typed in FORBIDDEN:
        assert typed in text_of(prose(around.format(typed)))


def test_what_only_the_real_client_would_read_is_escaped_too():
    assert prose("**# a** ||-# b|| *1. c* ~~> d~~") == "**\\# a** ||\\-\u200b# b|| *1\\. c* ~~\\> d~~"
    assert prose("discord.GG/a discord.com/invite/a") == r"discord\.GG/a discord\.com/invite/a"
    assert prose("@every\u202eone") == "@\u200beveryone"
    assert prose(r"||a\|||") == "||a\\|\u200b||"


def test_a_backslash_makes_a_mark_literal_and_undoes_no_escape():
    assert text_of(prose(r"\*a\* \<@1> \\<@1> \[a](b)")) == r"*a* \<@1> \\<@1> \[a](b)"


def test_emphasis_that_only_discord_would_read_is_put_right():
    assert text_of(prose("|| a\n\n> b ||c"), "spoiler") == "ab"
    assert text_of(prose('**Ada: **go, *"now"*s'), "strong") == "Ada:"
    assert text_of(prose('*"now"*s **a***b*'), "em") == '"now"b'
    assert text_of(prose("a\n>>> b\n\n> c"), "quote") == "b> c"


def test_pages_break_at_a_paragraph_then_a_line_then_a_word():
    assert prose_pages("aa\n\nbb\ncc dd ee", 12) == ["aa", "bb\ncc dd ee"]
    assert prose_pages("bb\ncc dd ee", 9) == ["bb", "cc dd ee"]
    assert prose_pages("cc dd eeee", 8) == ["cc dd", "eeee"]


def test_a_better_break_is_not_worth_another_page():
    assert prose_pages("a\n\nbb cc dd ee", 8) == ["a\n\nbb cc", "dd ee"]


def test_a_spoiler_and_a_quote_go_on_over_the_page():
    assert prose_pages(">>> ||he *is the* heir||", 16) == ["> ||he *is*||", "> ||*the* heir||"]


def test_three_thousand_characters_that_all_need_escaping():
    assert prose_pages("[" * 3000, 4095) == ["\\[" * 2047, "\\[" * 953]
    assert prose_pages("[" * 3000, 2000) == ["\\[" * 1000] * 3


def test_a_page_too_short_for_a_letter_is_refused():
    with pytest.raises(ValueError, match="too short"):
        prose_pages("||a||", 4)


def test_pages_of_any_text_fit_and_lose_no_letter_or_style():
    for typed in jumbles(60):
        whole, pages = prose(typed), prose_pages(typed, 40)
        assert [each for each, _ in letters(whole)] == [each for each in typed if each.isalnum()]
        assert all(0 < len(page) <= 40 for page in pages)
        assert [letter for page in pages for letter in letters(page)] == letters(whole), typed


def test_the_file_keeps_emphasis_lines_and_quotes():
    quoted = prose_for_file("*One\ntwo*\n\n> **Three**\nFour")
    assert VIEWER.render(quoted).replace("\n", "") == (
        "<blockquote><p><em>One</em><br /><em>two</em></p>"
        "<blockquote><p><strong>Three</strong></p></blockquote><p>Four</p></blockquote>"
    )


def test_the_file_masks_a_spoiler_and_folds_it_away():
    html = VIEWER.render(prose_for_file("He is ||the *heir*</details>\n\n<b>of Orm||, alas")).replace("\n", "")
    assert html == (
        "<blockquote><p>He is [spoiler], alas</p></blockquote><details><summary>With the spoilers</summary>"
        "<blockquote><p>He is the <em>heir</em>&lt;/details&gt;</p><p>&lt;b&gt;of Orm, alas</p></blockquote></details>"
    )


def test_an_emoji_stays_whole_and_nothing_else_passes_for_one():
    typed = f"_a_ {WOLF} ||<a:go:1>|| \ufffc *{WOLF}*"
    assert prose(typed) == typed
    assert prose("<:x:1> <:ab:1 <@1> <:ab:<@1>>") == r"\<:x:1> \<:ab:1 \<@1> \<:ab:\<@1>>"
    assert prose_pages(f"{WOLF}<a:go:1>{WOLF}", 50) == [f"{WOLF}<a:go:1>", WOLF]


def test_the_file_names_an_emoji():
    html = VIEWER.render(prose_for_file(f"{WOLF} <:https:1>//a.example <a<:go:1>2>"))
    assert "<p>:_dire_wolf_: :https://a.example &lt;a:go:2&gt;</p>" in html


def test_an_excerpt_keeps_both_ends_and_closes_its_spoilers():
    assert prose_excerpt("> *One*\n\ntwo", 20) == "*One* two"
    assert prose_excerpt("He is ||the heir of the late and only king|| now", 36) == "He is ||the heir|| … ||king|| now"
    assert prose_excerpt(WOLF * 9, 80) == f"{WOLF} … {WOLF}"


def test_an_excerpt_of_any_text_is_one_line_that_fits_and_reveals_nothing():
    for typed in jumbles(150):
        excerpt = prose_excerpt(typed, 40)
        assert len(excerpt) <= 40 and len(excerpt.splitlines()) <= 1
        whole, (start, _, end) = letters(prose(typed)), excerpt.partition("…")
        first, last = letters(start), letters(end)
        assert first == whole[: len(first)] and last == whole[len(whole) - len(last) :], typed


def test_the_file_gets_one_quote_and_nothing_else_from_any_text():
    for typed in [*(f"a|b\n{each}" for each in FORBIDDEN), *(f"||{each}||" for each in FORBIDDEN), *jumbles(200)]:
        quoted = prose_for_file(typed)
        tokens = VIEWER.parse(f"{quoted}\n\nafter*")
        html = [each.content.strip() for each in tokens if each.type == "html_block"]
        assert html in ([], ["<details><summary>With the spoilers</summary>", "</details>"])
        assert all(line.startswith("> ") or line in ("", *html) for line in quoted.splitlines())
        tokens = [each for each in tokens if each.type != "html_block"]
        kinds = {each.type.partition("_")[0] for token in tokens for each in (token, *(token.children or ()))}
        assert kinds <= {"blockquote", "paragraph", "inline", "text", "hardbreak", "em", "strong", "s"}, typed
        assert [each.content for each in tokens[-2].children] == ["after*"]
