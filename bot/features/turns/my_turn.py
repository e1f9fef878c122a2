"""The private menu behind the My turn button: the prompt as it stands now, with the presser's own buttons."""

from bot.features.turns.menu_page import BUTTONS_A_ROW, MAX_ROWS
from bot.framework.messages.post import Post
from bot.framework.messages.text import plain
from bot.render.buttons import TURN_BUTTON, turn_is_open
from bot.render.descriptions.offers import effort_button
from bot.render.layout import in_rows
from bot.render.prompt import prompt
from bot.render.step import ACTIONS, action_buttons, prompt_buttons
from bot.render.wording import MENU_WORDS
from rules.combat.choosing.legality import has_effort_left
from rules.session.authority import controls, own_fallen
from rules.session.session import Caller, Session
from rules.util.names import listing


def whose_turn_text(session: Session) -> str:
    state = session.encounter
    return MENU_WORDS["to_act"].format(names=listing(state.combatants[turn.who].name for turn in state.turns))


def own_turns(session: Session, caller: Caller) -> list[int]:
    state = session.encounter
    return [turn.id for turn in state.turns if controls(state, caller, state.combatants[turn.who])]


def my_turn_view(session: Session, caller: Caller) -> Post:
    """Show the prompt. Out of turn its actions queue, and while play is held it has none."""
    actions, others = prompt_buttons(session)
    notice = ""
    if turn_is_open(session.encounter):
        if turns := own_turns(session, caller):
            actions = action_buttons(session, turns)
        else:
            actions, notice = actions[: len(ACTIONS)], f"{plain(whose_turn_text(session))} {MENU_WORDS['will_queue']}"
        if fallen := [who for who in own_fallen(session.scene, caller) if has_effort_left(session.scene, who)]:
            actions.append(effort_button(session, fallen))
    return Post(content=notice, embeds=[prompt(session.scene)], rows=in_rows(actions) + in_rows(others))


def with_turn_button(post: Post, session: Session) -> Post:
    """Add the button to a private page, if a turn is open: in a row of its own, or else where there is room."""
    if not turn_is_open(session.encounter):
        return post
    if len(post.rows) < MAX_ROWS:
        post.rows.insert(sum(isinstance(row, list) for row in post.rows), [TURN_BUTTON])  # above the menus
    elif row := next((row for row in post.rows if isinstance(row, list) and len(row) < BUTTONS_A_ROW), None):
        row.append(TURN_BUTTON)
    return post
