"""Hints, take-backs, reviews and playing on from one, as a person meets them."""

import re
from random import Random

import pytest

from sttt_client.engine.medium import medium_move
from sttt_protocol import Position, format_move, parse_move
from tests.client.engine.test_analyse import SEESAW
from tests.protocol.games import random_game
from tests.server.test_house import PATIENCE, online, seekers
from tests.support.server import wait_until
from tests.support.wire import Wire

from .test_play import character


def hint_then_undo(screen):
    screen.see("Your move")
    assert "no clock" in screen.text and not re.search(r"\d:\d\d", screen.text)
    screen.type("u")
    screen.see("You have no move to take back.")
    screen.type("t")
    screen.see("Hint: ")
    move = parse_move(re.search(r"Hint: (\w\d)", screen.text)[1])
    screen.wait_for(lambda: character(screen, move) == "*")
    screen.type("\r")
    screen.wait_for(lambda: character(screen, move) == "X" and "Your move" in screen.text)
    screen.type("uu")
    screen.wait_for(lambda: character(screen, move) == "·")
    assert "Your move, in any open" in screen.text and "resigned" not in screen.text


def test_hints_and_take_backs_on_the_private_server(terminal):
    hint_then_undo(terminal("play", "--clock", "none"))


def test_hints_and_take_backs_against_a_server_s_house_bot(terminal, start_server):
    server = start_server("--house")
    onlooker = Wire(server.port, PATIENCE).hello()
    wait_until(lambda: "house-easy" in seekers(onlooker), PATIENCE)
    terms = "--challenge", "house-easy", "--side", "x", "--clock", "none"
    hint_then_undo(terminal("play", "--server", server.address, *terms))


def test_the_end_of_a_game_leads_to_its_review_and_on_to_a_new_try(terminal, server, rival):
    pytest.importorskip("numba")
    screen = terminal("play", "--server", server.address, "--name", "me", "--wait")
    screen.see("Waiting for a challenge")
    rival.ask("challenge", to="me", side="o", opening=SEESAW)
    screen.see("challenges you")
    screen.type("y")
    screen.see("Your move")
    assert "undo" not in screen.text
    screen.type("t")
    screen.see("A hint is for an unrated game against a house bot.")
    screen.type("ry")
    screen.see("you resigned")
    screen.type("v")
    screen.see("Find a better move.")
    assert re.search(r"You: \d.*O: ", screen.text, re.S) and "(*)" not in screen.text
    screen.type("\x1b[F\x1b[D")
    screen.see("41. You played d7 (O wins), a blunder. Find a better move.")
    screen.type("d7")
    screen.see("Not d7.")
    screen.type("b7")
    screen.see("Yes, b7 is the best move.")
    screen.type("\x1b[D")
    screen.see("41. You played d7 (O wins), a blunder. Better was b7 (X wins).")
    assert "The turning point" in screen.text
    assert [character(screen, parse_move(cell)) for cell in ("d7", "b7")] == ["X", "*"]
    assert "Score for X" in screen.text and "█" in screen.text and "!" in screen.text
    screen.type("\x1b[D")
    screen.see("Move 40 of 42")
    screen.type("\x1b[H")
    screen.wait_for(lambda: re.search(r"1\. You played e5 \(\d\d% for X\)", screen.text))
    screen.type("a1b2")
    screen.see("Exploring a1 b2.")
    screen.type("\x1b[F\x1b[D\x1b[D")
    screen.see("Move 40 of 42")
    screen.type("\x1b[Ct")
    screen.wait_for(lambda: "Your move" in screen.text and "house-medium" in screen.text)
    assert "no clock" in screen.text
    assert [character(screen, parse_move(cell)) for cell in ("d7", "b7")] == ["·", "·"]


def test_a_script_can_ask_for_a_hint_and_take_a_move_back(piped):
    said, _ = piped("play", "--clock", "none").communicate("e5\nundo\nhint\na1\nreview\nresign\n")
    assert len(re.findall(r"^Your move, in any open board: a1 a2", said, re.M)) == 2
    assert re.search(r"^Hint: \w\d\.$", said, re.M) and "(X) plays a1" in said
    assert "Only a game that has ended" in said
    assert said.count("you resigned") == said.count("You are X.") == 1
    assert said.count("Your move is taken back.") == 1


def test_the_line_mode_has_the_review_too(terminal):
    pytest.importorskip("numba")
    screen = terminal("play", "--plain", size=(100, 150))
    for prompt, line in [
        ("Your move", "e5"),
        ("(O) plays", "resign"),
        ("Type review", "review"),
        ("type try and its number", "try 7"),
        ("from 1 to 2.", "try 2"),
    ]:
        screen.see(prompt)
        screen.type(f"{line}\r")
    screen.see("You are O.")


def test_without_the_extra_a_review_says_how_to_get_it_and_hints_still_come(terminal, tmp_path):
    (tmp_path / "numba.py").write_text("raise ModuleNotFoundError('no such module')")
    screen = terminal("play", env={"PYTHONPATH": str(tmp_path)})
    for sight, keys in [("Your move", "t"), ("Hint: ", "\r"), ("[O]", "ry"), ("resigned", "v")]:
        screen.see(sight)
        screen.type(keys)
    screen.see('pip install ".[engine]"')


def one_move_from_a_win(player, bot):
    """Starts such a game against a server's bot. Gives its id and the winning move."""
    games = (random_game(seed, "standard") for seed in range(20))
    moves = next(one for one in games if Position.from_moves(one).outcome.result == "x")
    player.ask("challenge", to=bot, side="x", opening=moves[:-1], clock={"move_ms": 600_000})
    return player.expect("game_state")["game"], format_move(moves[-1])


def test_a_win_against_a_server_s_level_leads_to_its_next(terminal, start_server):
    server = start_server("--house")
    me = Wire(server.port, PATIENCE).hello("me", human=True)
    wait_until(lambda: {"house-1", "house-2"} <= online(me), PATIENCE)
    _, move = one_move_from_a_win(me, "house-1")
    screen = terminal("play", "--server", server.address, "--token", me.token, size=(60, 18))
    screen.see("Your move")
    screen.type(f"{move}\r")
    screen.see("harder")
    assert "house:2" in screen.text and "quit" in screen.text
    screen.type("l")
    screen.wait_for(lambda: "Your move" in screen.text and "house-2" in screen.text)
    screen.type("x")
    screen.see("rematch")
    assert "harder" not in screen.text


def last_game(screen):
    """All that the line mode has said since the latest game began."""
    return screen.output.decode(errors="replace").rpartition("You are ")[2]


def moves_when_ready(screen, plies):
    """Waits for the person's turn, or the game's end, after at least so many moves."""

    def ready():
        said = last_game(screen)
        moves = [parse_move(move) for move in re.findall(r"\) plays (\w\d)", said)]
        prompted = re.search("Your move|Type review", said.rpartition(") plays ")[2])
        return len(moves) >= plies and prompted and [moves]

    return screen.wait_for(ready)[0]


def new_game(screen, line):
    """Gives its heading."""
    games = screen.output.count(b"You are ")
    screen.type(f"{line}\r")
    screen.wait_for(lambda: screen.output.count(b"You are ") > games)
    return re.findall(rb"(.*)\nYou are ", screen.output)[-1].decode()


def win_line_by_line(screen):
    plies = 0
    while True:
        position = Position.from_moves(moves_when_ready(screen, plies))
        if not position.outcome:
            plies = position.ply + 1
            screen.type(f"{format_move(medium_move(position, Random(1)))}\r")
        elif position.outcome.result == last_game(screen)[0].lower():
            return
        else:
            plies = 0
            new_game(screen, "rematch")


def test_a_win_against_an_own_level_leads_to_the_next_and_a_rematch_stays_there(terminal):
    screen = terminal("play", "--against", "house:1", "--plain")
    screen.see("Your move")
    screen.type("next\r")
    screen.see("The next level comes after a win")
    win_line_by_line(screen)
    screen.see("Or type next, to play house:2.")
    for line in ("next", "rematch"):
        assert "house-2" in new_game(screen, line)
        screen.type("resign\r")
        screen.wait_for(lambda: "Type review" in last_game(screen))
        assert "type next" not in last_game(screen)


def test_without_the_extra_the_next_level_says_how_to_get_it(terminal, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['numba'] = None")
    screen = terminal("play", "--against", "house:5", "--plain", env={"PYTHONPATH": str(tmp_path)})
    win_line_by_line(screen)
    screen.type("next\r")
    screen.see('house:6 needs the engine extra: pip install ".[engine]"')
    assert "house-5" in new_game(screen, "rematch")
