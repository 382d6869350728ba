"""`sttt submit --try`, with a real worker."""

import json
import re

from tests.client.worker import test_contest

contest = test_contest.contest


def test_a_test_game_prints_its_result_and_the_output_of_each_move(contest):
    contest.create("--format", "league")
    contest.do("tournament", "add", "cup", "ann")
    contest.start_worker()

    def attempt(source, *flags, file="bot.py", **options):
        (contest.folder / file).write_text(source)
        team = "--tournament", "cup", "--team", "ann"
        return contest.do("submit", file, *team, "--try", "house:2", *flags, **options)

    chatty = "def choose_move(turn):\n    print('ply', turn.ply)\n    return turn.legal[0]\n"
    played = attempt(chatty + "print('loaded')\n")
    assert re.search(r"Move 1: a1, \d+ ms\n    loaded\n    ply 0\nMove 3: ", played)
    assert re.search("house:2 +(won|drew|lost) ", played)

    flood = chatty.replace("'ply'", "'é' * 3000")
    report = json.loads(attempt(flood, "--json"))["report"]
    assert len(report["output"]) == report["moves"] and report["output"][1].endswith("é 3")

    crashed = attempt(chatty.replace("legal[0]", "legal[99]"), code=1)
    assert "IndexError" in crashed and "line 3" in crashed and "Move 1: none" in crashed
    assert "At move 1, it raised" in crashed
    assert "Before the first move, bot.py" in attempt("def choose_move(", code=1)
    assert "bot.txt" in attempt("no code", file="bot.txt", code=1)
    assert contest.ask("get_games", tournament="cup")["games"] == []
