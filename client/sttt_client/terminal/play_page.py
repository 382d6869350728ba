"""Playing on the full screen."""

from math import dist

from sttt_protocol import NotationError, Position, parse_move
from sttt_protocol import messages as m
from sttt_protocol.notation import COLUMNS
from sttt_protocol.rules import row_and_column

from ..sdk.game_view import GameView
from ..words import describe_result, where_to_play, why_not
from .absence import describe_clock
from .alerts import Alerts
from .board import SUGGESTED
from .controller import Controller
from .practice import TAKEN_BACK, Practice
from .review_page import ReviewPage
from .scene import HELP, QUIT, Button, draw_dialog, draw_help, draw_scene
from .sheet import Sheet, Span

_ARROWS = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}
_LONGEST_TYPED = 6
_HINT = "Click a cell, use the arrows, or type a move such as e5."
_CONTROLS = (
    "Click a cell; or go to it with the arrows and Tab, or type its name, such as e5, and press "
    "Enter. A dashed frame shows where that would send your opponent."
)


class PlayPage:
    """Letters a to i name columns, so no command uses them."""

    def __init__(
        self, control: Controller, practice: Practice, alerts: Alerts, *, resumable: bool
    ) -> None:
        self.closed = False
        self._control = control
        self._practice = practice
        self._alerts = alerts
        self._review: ReviewPage | None = None
        self._review_wanted = False
        self._hint: int | None = None
        self._resumable = resumable
        self._note = ""
        self._dialog: str | None = None  # the key that opened it
        self._typed = ""
        self._cursor = 40
        self._game: GameView | None = None
        self._stage: tuple[int, str | None] = (0, None)  # its ply and result
        control.tell = self._tell

    def draw(self, width: int, height: int) -> Sheet:
        self._follow_game()
        if self._review:
            return self._review.draw(width, height)
        control = self._control
        about_clock = describe_clock(control.game) if control.game else ""
        news = self._practice.progress or self._note or about_clock
        note = self._typing_note() or control.question or news
        cursor = self._cursor if control.may_move else None
        status, buttons = self._status(), self._buttons()
        labels = {}
        if self._hint is not None:
            labels[self._hint] = ("cursor" if cursor == self._hint else "note", SUGGESTED)
        sheet = draw_scene(
            width, height, control.game, status, buttons, cursor=cursor, note=note, labels=labels
        )
        if self._dialog == "?":
            rules = control.game.record.rules if control.game else control.plan.rules
            draw_help(sheet, rules or "standard", _CONTROLS)
        elif self._dialog == "r":
            buttons = [Button("y", "resign"), Button("n", "play on")]
            draw_dialog(sheet, "Resign?", ["The game will count as a loss."], buttons)
        elif self._dialog == "q":
            fate = "This game will end here, and cannot be resumed."
            if self._resumable:
                fate = "Your clock runs on. The same command brings you back."
            draw_dialog(sheet, "Leave?", [fate], [Button("y", "leave"), Button("n", "play on")])
        return sheet

    def press(self, key: str) -> None:
        self._alerts.saw_input()
        self._follow_game()
        if self._review:
            self._review.press(key)
            return
        if self._dialog:
            self._close_dialog(key)
            return
        control = self._control
        if key == "?" or (key in ("q", "r") and control.playing):
            self._dialog = key
        elif key == "q":
            self.closed = True
        elif key in ("y", "n"):
            control.answer(key == "y")
        elif control.game and control.playing:
            self._press_in_game(key, control.game)
        elif Button(key, "rematch") in self._buttons():
            self._note = ""
            control.rematch()
        elif Button(key, "new game") in self._buttons():
            self._note = ""
            control.find_game()
        elif key == "l" and self._practice.next_level:
            self._note = ""
            self._practice.play_next_level()
        elif key == "v":
            self._review_wanted = True
            self._practice.ask_for_review()

    def pick(self, move: int) -> None:
        self._alerts.saw_input()
        self._follow_game()
        if self._review:
            self._review.pick(move)
        elif self._dialog == "?":
            self._dialog = None
        elif not self._dialog:
            self._typed = self._note = ""
            self._control.move(move)

    def _tell(self, news: str) -> None:
        self._follow_game()
        self._note = news

    def _press_in_game(self, key: str, game: GameView) -> None:
        typed, self._typed = self._typed, ""
        if key in ("enter", " "):
            try:
                self.pick(parse_move(typed) if typed else self._cursor)
            except NotationError:
                self._note = f"{typed} is not a move: type a letter and a number, such as e5."
        elif key in _ARROWS and game.my_turn:
            self._cursor, self._note = _step(game.position, self._cursor, *_ARROWS[key]), ""
        elif key in ("tab", "shift tab") and game.my_turn:
            boards = game.position.playable_boards
            way = 1 if key == "tab" else -1
            board = min(boards, key=lambda b: ((b - self._cursor // 9) * way - 1) % 9)
            self._cursor, self._note = _nearest(game.position.legal, board * 9 + 4), ""
        elif key == "o":
            self._control.act(m.OfferDraw)
        elif key == "x" and self._control.may_abort:
            self._control.act(m.Abort)
        elif key == "w" and self._control.may_claim:
            self._control.act(m.Claim)
        elif key == "t" and (self._practice.allowed or not typed):
            self._practice.ask_for_hint()
        elif key == "u" and (self._practice.allowed or not typed):
            self._practice.take_back()
        elif key == "backspace":
            self._typed = typed[:-1]
        elif len(key) == 1:
            # A slip is kept too, so that Enter refuses it and does not play the cursor's cell.
            self._typed = key if key in COLUMNS else (typed + key)[:_LONGEST_TYPED]
        self._aim_at_typed()

    def _aim_at_typed(self) -> bool:
        """Whether a whole move has been typed."""
        try:
            self._cursor = parse_move(self._typed)
        except NotationError:
            return False
        return True

    def _typing_note(self) -> str:
        game = self._control.game
        if not self._typed or not game:
            return ""
        if not self._aim_at_typed() or not game.my_turn:
            return f"Move: {self._typed}_"
        return why_not(game.position, self._cursor) or f"Move: {self._typed}. Enter plays it."

    def _close_dialog(self, key: str) -> None:
        dialog, self._dialog = self._dialog, None
        if dialog == "r" and key == "y":
            self._control.act(m.Resign)
        elif dialog == "q" and key in ("y", "q"):
            self.closed = True

    def _follow_game(self) -> None:
        self._follow_moves()
        hint, reviewed = self._practice.hint, self._practice.reviewed
        if hint is not None and hint != self._hint:
            self._cursor = hint
        self._hint = hint
        if reviewed and self._review_wanted:
            self._review, self._note = ReviewPage(reviewed, self._practice), ""
        self._review_wanted = self._review_wanted and self._practice.reviewing
        if self._review and (self._review.closed or not reviewed):  # as when a new game begins
            self._review = None

    def _follow_moves(self) -> None:
        """Puts the cursor on a legal cell at each turn, and clears what has gone stale."""
        game, before = self._control.game, self._game
        if self._dialog in ("q", "r") and (game is not before or not self._control.playing):
            self._dialog = None
        if game is None:
            return
        stage = game.position.ply, game.record.result
        if game is before and stage == self._stage:
            return
        self._game, self._stage, self._note = game, stage, ""
        if not game.live:
            self._typed = ""
        elif before and before.taken_back and game is not before:
            self._note = TAKEN_BACK
        elif before and before.record.result and game is not before:
            self._note = f"Last game: {describe_result(before.labelled_record, before.side)}"
        elif game.my_turn and game.beginning:
            self._note = _HINT
        if game.my_turn:
            target = game.position.target
            self._cursor = _nearest(game.position.legal, 40 if target is None else target * 9 + 4)

    def _status(self) -> Span:
        control, game = self._control, self._control.game
        if not control.online:
            return (
                "note",
                "The connection is lost. Reconnecting…" if control.dropped else "Connecting…",
            )
        absent = control.absence.describe(game) if game else ""
        if game and game.my_turn:
            return "playable", f"Your move, in {where_to_play(game.position)}.\n{absent}"
        if absent:
            return "note", absent
        if game and control.playing:
            return "", f"{game.opponent_label} is thinking…" if game.live else ""
        if game and game.taken_back:
            return "", "Taking your move back…"
        parts = [describe_result(game.labelled_record, game.side)] if game else []
        if control.finding:
            parts += [control.waiting_for, control.standing]
        elif control.asked:
            parts.append("You have asked for a rematch.")
        elif level := self._practice.next_level:
            parts.append(f"Next, try house:{level}.")
        if control.finding:
            parts.append(control.invitation)
        return "strong" if game else "", "\n\n".join(filter(None, parts))

    def _buttons(self) -> list[Button]:
        control = self._control
        if control.question:
            buttons = [Button("y", "accept"), Button("n", "decline")]
            buttons += [Button("w", "claim the game")] * control.may_claim
        elif control.may_claim:
            buttons = [Button("w", "claim the game"), Button("r", "resign")]
        elif control.playing:
            buttons = [Button("enter", "play"), Button("o", "offer draw"), Button("r", "resign")]
            buttons += [Button("x", "abort")] * control.may_abort
            if self._practice.allowed:  # and there is room for only so many
                buttons = [Button("t", "tip"), Button("u", "undo"), *buttons[1:]]
        elif control.finding or control.asked or not control.online:
            buttons = []
        else:
            buttons = [Button("l", "harder")] * bool(self._practice.next_level)
            buttons += [Button("r", "rematch")] * (control.game is not None)
            buttons += [Button("s", "new game")] * (not control.against_bot)
        buttons += [Button("v", "review")] * self._practice.may_review
        crowded = bool(self._practice.next_level) and not control.against_bot
        return [*buttons, *[HELP] * (not crowded), QUIT]


def _nearest(moves: list[int], cell: int) -> int:
    return min(moves, key=lambda move: dist(row_and_column(move), row_and_column(cell)))


def _step(position: Position, cursor: int, down: int, across: int) -> int:
    """The nearest cell that way in a playable board, in a straight line if there is one."""
    row, column = row_and_column(cursor)
    ahead, straight = [], []
    for cell in range(81):
        rows, columns = row_and_column(cell)[0] - row, row_and_column(cell)[1] - column
        if cell // 9 in position.playable_boards and rows * down + columns * across > 0:
            ahead.append(cell)
            if not rows * across + columns * down:
                straight.append(cell)
    return _nearest(straight or ahead or [cursor], cursor)
