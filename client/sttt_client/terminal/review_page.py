"""A finished game as the engine sees it: on the full screen, and as lines of text."""

from msgspec.structs import replace

from sttt_protocol import Position, Side, format_move, parse_move
from sttt_protocol.notation import COLUMNS
from sttt_protocol.rules import SIDES

from ..sdk.game_view import GameView
from ..words import describe_score, why_not
from .board import PLAIN_FRAME, SUGGESTED
from .practice import Practice, Reviewed
from .scene import HELP, Button, draw_dialog, draw_scene
from .sheet import Sheet

_STEPS = {"left": -1, "wheel up": -1, "right": 1, "wheel down": 1, "home": -81, "end": 81}
_TO_MISTAKES = {"up": -1, "down": 1, "tab": 1, "shift tab": -1}
_SIGNS = {"inaccuracy": "·", "mistake": "?", "blunder": "!"}
_A_VERDICT = {"inaccuracy": "an inaccuracy", "mistake": "a mistake", "blunder": "a blunder"}
_PLURALS = {"blunder": "blunders", "mistake": "mistakes", "inaccuracy": "inaccuracies"}
_EXPLANATION = [
    f"The board is as it stood before the move. >X< marks the move played, and {SUGGESTED} a "
    "better one. At a mistake of your own, look for that first: click a cell or type its name, or "
    "press s to be shown.",
    "The graph is X's expected score: the higher, the better X stood. Beneath it · marks an "
    "inaccuracy, ? a mistake and ! a blunder.",
    "Left and right step one move, and up and down go from mistake to mistake, yours first. Click "
    "or type any move to explore. With t you play this move anew, against a house bot.",
]


def _who(review: Reviewed, side: Side) -> str:
    return "You" if side == review.reader else side.upper()


def _mistakes(review: Reviewed) -> list[int]:
    """The numbers of the marked moves, the reader's own first."""
    marked = [number for number, move in enumerate(review.moves, 1) if move.verdict]
    return sorted(marked, key=lambda number: SIDES[(number - 1) % 2] != review.reader)


def _describe_move(review: Reviewed, number: int, *, tell_better: bool = True) -> str:
    move, who = review.moves[number - 1], _who(review, SIDES[(number - 1) % 2])
    played = format_move(review.record.moves[number - 1])
    score = describe_score(move.x_score, move.proven, whose=True)
    text = f"{number}. {who} played {played} ({score})"
    if not move.verdict:
        return f"{text}."
    better = f"{format_move(move.best)} ({describe_score(move.best_x_score, move.best_proven)})"
    advice = f"Better was {better}." if tell_better else "Find a better move."
    return f"{text}, {_A_VERDICT[move.verdict]}. {advice}"


def _sum_up(review: Reviewed) -> list[str]:
    """A line for each side, the reader's first."""
    lines = []
    for side in sorted(SIDES, key=lambda side: side != review.reader):
        verdicts = [move.verdict for move in review.moves[SIDES.index(side) :: 2]]
        counts = [
            f"{count} {verdict if count == 1 else plural}"
            for verdict, plural in _PLURALS.items()
            if (count := sum(one == verdict for one in verdicts))
        ]
        lines.append(f"{_who(review, side)}: {', '.join(counts) or 'no mistakes'}.")
    return lines


def summary(review: Reviewed) -> str:
    """For the line mode."""
    scores = " ".join(f"{move.x_score:.0%}" for move in review.moves)
    lines = [f"X's expected score after each move: {scores}", *_sum_up(review)]
    lines += [_describe_move(review, number) for number in _mistakes(review)]
    if review.turning_point:
        lines.append(f"The game turned at move {review.turning_point}.")
    lines.append("To play a move anew against a house bot, type try and its number.")
    return "\n".join(lines)


class ReviewPage:
    """It opens at the reader's first mistake, and keeps the better move back until it is found."""

    def __init__(self, review: Reviewed, practice: Practice) -> None:
        self.closed = False
        self._review, self._practice = review, practice
        self._mistakes = _mistakes(review)
        self._unanswered = {n for n in self._mistakes if SIDES[(n - 1) % 2] == review.reader}
        self._number = min(self._unanswered, default=review.turning_point or 1)
        self._variation: list[int] = []  # the reader's own moves, in place of move `_number`
        self._reply = ""  # to the reader's latest guess
        self._column = ""  # of a move that is being typed
        self._helping = False

    def draw(self, width: int, height: int) -> Sheet:
        review, number = self._review, self._number
        move, side = review.moves[number - 1], SIDES[(number - 1) % 2]
        asking = number in self._unanswered
        game = GameView.at_ply(review.record, number - 1)
        note = _describe_move(review, number, tell_better=not asking)
        labels = {review.record.moves[number - 1]: (f"{side} last", f">{side.upper()}<")}
        if move.verdict and not asking:
            labels[move.best] = ("cursor", SUGGESTED)
        if self._variation:
            game, labels = GameView(replace(game.record, moves=self._moves)), {}
            note = f"Exploring {' '.join(map(format_move, self._variation))}. Left goes back."
        status = [f"Move {number} of {len(review.moves)}"]
        status += ["The turning point"] * (number == review.turning_point) + _sum_up(review)
        buttons = [
            *[Button("left", "back", "←"), Button("right", "on", "→")] * (width >= 80),
            Button("tab", "mistake"),
            *[Button("s", "show me")] * asking,
            *[Button("t", "try it from here")] * (self._practice.may_try and not asking),
            HELP,
            Button("q", "close"),
        ]
        sheet = draw_scene(
            width,
            height,
            game,
            ("strong", "\n".join(status)),
            buttons,
            note=self._reply or note,
            labels=labels,
            aside=self._graph,
        )
        if self._helping:
            draw_dialog(sheet, "The review", _EXPLANATION, [Button("esc", "close")])
        return sheet

    def press(self, key: str) -> None:
        column, self._column, self._reply = self._column, "", ""
        if self._helping or key == "?":
            self._helping = not self._helping
        elif key == "left" and self._variation:
            self._variation.pop()
        elif key in _STEPS:
            self._go_to(max(1, min(self._number + _STEPS[key], len(self._review.moves))))
        elif (way := _TO_MISTAKES.get(key)) and self._mistakes:
            self._go_to(self._next_mistake(way))
        elif key.startswith("move "):
            self._go_to(int(key.removeprefix("move ")))
        elif key in [*COLUMNS]:
            self._column = key
        elif column and key in [*"123456789"]:
            self.pick(parse_move(column + key))
        elif key == "s":
            self._unanswered.discard(self._number)
        elif key == "t" and self._practice.may_try:
            self._practice.try_from(self._number)
            self.closed = True
        elif key in ("q", "esc"):
            self.closed = True

    def pick(self, move: int) -> None:
        """A guess at the better move, or else a move to explore."""
        position, self._reply = Position.from_moves(self._moves, self._review.record.rules), ""
        if why := why_not(position, move):
            self._reply = why
            return
        if self._number in self._unanswered:
            judged = self._review.moves[self._number - 1]
            if move not in (judged.best, *judged.also_good):
                self._reply = f"Not {format_move(move)}. Try again, or press s to be shown."
                return
            self._unanswered.remove(self._number)
            praise = "the best move" if move == judged.best else "good"
            self._reply = f"Yes, {format_move(move)} is {praise}."
        self._variation.append(move)

    @property
    def _moves(self) -> list[int]:
        return self._review.record.moves[: self._number - 1] + self._variation

    def _go_to(self, number: int) -> None:
        self._number, self._variation = number, []

    def _next_mistake(self, way: int) -> int:
        mistakes = self._mistakes
        if self._number in mistakes:
            return mistakes[(mistakes.index(self._number) + way) % len(mistakes)]
        return min(self._unanswered or mistakes, key=lambda n: ((n - self._number) * way - 1) % 81)

    def _graph(self, width: int, height: int) -> Sheet:
        """A column stands for as many moves as it must: it shows the worst of them."""
        sheet, moves, rows = Sheet(width, height), self._review.moves, min(height - 3, 12)
        sheet.frame(0, 0, width, rows + 3, PLAIN_FRAME, "grid")
        sheet.write(2, 0, " Score for X ", "quiet")
        for x in range(1, width - 1):
            first, end = (1 + column * len(moves) // (width - 2) for column in (x - 1, x))
            numbers = range(first, max(end, first + 1))
            shown = max(numbers, key=lambda n: ([None, *_SIGNS].index(moves[n - 1].verdict), n))
            move, key = moves[shown - 1], f"move {shown}"
            halves = round(move.x_score * 2 * rows)
            for row in range(rows):
                block = " ▄█"[max(0, min(halves - 2 * row, 2))]
                style = "x" if move.x_score >= 0.5 else "o"
                if block == " " and row == rows // 2:
                    block, style = "╌", "grid"
                sheet.write(x, rows - row, block, style, key)
            if move.verdict:
                sheet.write(x, rows + 1, _SIGNS[move.verdict], SIDES[(shown - 1) % 2], key)
            if self._number in numbers:
                sheet.write(x, rows + 2, "^", "strong")
        return sheet
