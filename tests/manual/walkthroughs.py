"""How to follow each page: one function a page, named after it.

Each supplies what the page leaves to its reader, such as files, tokens and opponents. Long runs are
cut short by `reader.replacements`, and the commands are otherwise run as they are printed.
"""

import re
import shlex
import shutil
import sys
import time

import pytest

from tests.manual.pages import ROOT, blocks
from tests.support.sandbox import need_sandbox
from tests.support.server import wait_until

CLASS = """Team,Name,Email
team-7,Ines Okafor,iokafor@example.org
team-7,Mei Lindqvist,mlindq@example.org
Blue Owls,Tomás Brandt,tbrandt@example.org
"""
BOT = "def choose_move(turn):\n    return turn.legal[0]\n"
CONTEST_BOT = shlex.join([sys.executable, "-S", str(ROOT / "tests/client/bots/contest_bot.py")])


def wait_for(reader, name, condition):
    def came_true():
        time.sleep(0.5)
        return condition(reader.standings(name))

    wait_until(came_true, 200)


def wait_for_the_end(reader, name):
    wait_for(reader, name, lambda reply: reply["info"]["status"] == "finished")


def connect_teams(reader, name, command):
    """Runs the command for each team, with one of its tokens, and waits until all are connected."""
    tokens = {row["name"]: row["token"] for row in reader.rows(f"{name}-tokens.csv")}
    for token in tokens.values():
        reader.start(command.replace("TOKEN", token))
    wait_for_everybody(reader, name)


def wait_for_everybody(reader, name):
    wait_for(reader, name, lambda reply: all(row.get("online") for row in reply["standings"]))


def host_a_class(reader, name, *flags):
    """Starts a server and a worker, and creates a hosted tournament."""
    reader.write("class.csv", CLASS)
    reader.serve()
    reader.start("sttt worker --cores 1")
    create = f"sttt tournament create {name} --hosted --format round-robin --roster class.csv"
    reader.shell(" ".join([create, *flags]))


def readme(reader):
    reader.replacements["house:easy"] = "house:easy --games 2"
    assert "Elo" in reader.run_inline("sttt new", "sttt match")
    reader.save("bot.py", "choose_move")
    reader.shell("sttt check bot.py")


def playing(reader):
    reader.serve()
    reader.start("sttt bot house:random --name rival --games 1")
    assert "rival" in reader.run("sttt play\n", input="resign\n")
    assert "house-1" in reader.run("house:1", input="resign\n")
    assert "e5" in reader.run("printf")
    assert "e5" in reader.run_inline("games show last")


def web(reader):
    assert "web on http://" in reader.serve(reader.block("sttt serve"))


def bots(reader):
    pytest.importorskip("numba")
    reader.run("sttt new alpha")
    reader.folder /= "alpha"
    for games in "--games 200", "--games 10":
        reader.replacements[games] = "--games 2"
    for flag in "--sprt 0,20", "--ratings versions", "quick=50ms/move", "--clock codingame":
        reader.replacements[flag] = f"{flag} --games 2"
    assert "Elo" in reader.run("house:easy --games")

    reader.shell("cp bot.py old.py")
    [improvement] = [block.text for block in blocks(reader.page) if "replies =" in block.text]
    body, last = (reader.folder / "bot.py").read_text().rstrip().rsplit("\n", 1)
    reader.write("bot.py", f"{body}\n{improvement}{last}\n")
    assert "forfeit" not in reader.run("--sprt")

    reader.replacements["--game 3"] = "--game 2 --nodes 50"
    reader.run("sttt analyse")

    reader.serve()
    reader.start("sttt bot house:random --name rival --rated --parallel 4")
    assert "rival" in reader.run("sttt leaderboard")

    assert "quick" in reader.run("--clock-of")
    assert "v2" in reader.run("--ratings")

    reader.write("my-bot", f"#!/bin/sh\nexec {CONTEST_BOT} codingame .\n")
    (reader.folder / "my-bot").chmod(0o755)
    reader.replacements["node player.js"] = f"{CONTEST_BOT} uabc ."
    reader.replacements["--clock uabc"] = "--clock uabc --games 1"
    reader.run("codingame:./my-bot")

    example = [sys.executable, str(ROOT / "examples/python/bot.py")]
    reader.replacements['node bot.js"'] = f'{shlex.join(example)}" --games 2'
    assert "Elo" in reader.run("tcp:")


def engine(reader):
    pytest.importorskip("numba")
    reader.write("bot.py", BOT)
    reader.replacements["@20000 --games 200"] = "@20 --games 2"
    assert "Elo" in reader.run("house:strong@")
    reader.save("new.py", "network_bot")
    shutil.copy(ROOT / "client/sttt_client/engine/master.npz", reader.folder)
    reader.replacements["--sprt 0,10"] = "--sprt 0,10 --games 2 --concurrency 1"
    assert "Elo" in reader.run("new.py")


def hosting(reader):
    reader.write("class.csv", CLASS)
    reader.write("my_bot.py", BOT)
    assert "console.html" in reader.serve(reader.block("sttt serve"))
    reader.run("create cup")
    connect_teams(reader, "cup", reader.block("my_bot.py"))
    start = reader.block("tournament start")
    assert "finished" in reader.shell(start)
    reader.run("tournament export")
    assert len(reader.rows("cup-results/private/results.csv")) == 3
    reader.run("tournament helper")

    reader.stop_server()
    reader.serve(reader.block("--data rehearsal"))
    reader.run("for token")
    wait_for_everybody(reader, "cup")
    assert "finished" in reader.shell(start)


def rosters(reader):
    reader.serve()
    reader.save("class.csv", "Team,Name")
    assert "Red Foxes" in reader.run("tournament create")
    with (reader.folder / "class.csv").open("a") as file:
        file.write("Blue Owls,Noor Haddad,nhaddad@example.org\n")
    assert "Noor Haddad" in reader.run("tournament import")
    reader.run_inline("tournament move", "reset-token", "tournament tokens")
    assert len(reader.rows("cup-tokens.csv")) == 4


def tournaments(reader):
    reader.write("class.csv", "Name\nann\nbob\n")
    reader.write("book.txt", "e5 e4\n")
    reader.serve("sttt serve --house")
    reader.save("cup.toml", "round_break")
    reader.run("--file cup.toml")

    reader.shell("sttt tournament edit cup --rounds 1")
    reader.write("bot.py", BOT)
    connect_teams(reader, "cup", "sttt bot bot.py --tournament cup --token TOKEN")
    reader.shell("sttt tournament start cup")
    wait_for_the_end(reader, "cup")
    reader.replacements["--game 42"] = "--game 1 --yes"
    reader.replacements["undo cup"] = "undo cup --yes"
    reader.run("tournament correct")

    # Nobody comes, so the groups are over at once.
    reader.write("class.csv", "Name\n" + "".join(f"team-{number}\n" for number in range(8)))
    reader.run("create pools")
    reader.shell("sttt tournament edit pools --no-show 1s\nsttt tournament start pools")
    wait_for_the_end(reader, "pools")
    reader.run("create final")
    assert len(reader.standings("final")["standings"]) == 8

    reader.run("--openings")
    reader.run("create spring")
    reader.shell("sttt tournament add spring ann\nsttt tournament add spring bob")
    assert "house-easy" in reader.run("start spring")


def privacy(reader):
    reader.serve()
    created = reader.shell("sttt tournament create cup --format swiss --entry roster")
    reader.replacements["k7m2xq9pab"] = re.search(r"code=(\w+)", created)[1]
    reader.run("tournament publish")
    reader.env["STTT_HOME"] = str(reader.folder / "stranger")
    assert "cup" in reader.run("--unlock")


def contest(reader):
    need_sandbox("cpp")
    reader.write("class.csv", CLASS)
    reader.serve(reader.block("sttt serve"))
    reader.start(reader.block("sttt worker\n"))
    reader.run("create class")
    reader.run("create practice")

    token = max(reader.run("worker token").split(), key=len)
    other_worker, log = reader.start(reader.block("sttt worker --server").replace("TOKEN", token))

    reader.replacements["TOKEN"] = reader.rows("class-tokens.csv")[0]["token"]
    assert "passed" in reader.run("sttt submit")
    reader.run_inline("--list", "--use", "--show", "--download", "--games")
    reader.run("tournament start")
    wait_for_the_end(reader, "class")
    reader.run("tournament export")
    assert len(reader.rows("results/private/grades.csv")) == 3
    assert other_worker.poll() is None, log.read_text()


def students(reader):
    need_sandbox()
    host_a_class(reader, "class")
    token = reader.rows("class-tokens.csv")[0]["token"]
    reader.shell(f"sttt new my-bot\nsttt submit --tournament class --list --token {token}")
    assert "house:easy" in reader.run("--try")


def grading(reader):
    need_sandbox()
    host_a_class(reader, "class", "--games-per-pairing 2")
    reader.write("bot.py", BOT)
    reader.replacements["FILE"] = "bot.py"
    reader.run_inline("tournament notice", "tournament extend", "--team", "check-again")
    reader.shell("sttt tournament extend class team-7 --remove\nsttt tournament start class")
    wait_for_the_end(reader, "class")

    reader.replacements["--from practice"] = "--from class --games-per-pairing 2"
    reader.run("create final --from")
    wait_for_the_end(reader, "final")
    reader.run("tournament export")
    assert (reader.folder / "results/private/sources/team-7/bot.py").read_text() == BOT
    reader.run("--replaces")


def building(reader):
    need_sandbox("c")
    reader.shell("sttt new my-bot\nsttt new old --language c\ncp old/bot.c old.c")
    reader.replacements["house:easy"] = "house:easy --games 2"
    assert "Elo" in reader.run("--sandbox")


def operations(reader):
    reader.serve(reader.block("sttt serve\n"))
    reader.run_inline("admin online", "admin log", "admin drain")
    reader.stop_server()
    reader.serve(reader.block("--house"))
    wait_until(lambda: "house-medium" in reader.run_inline("admin online"), 120)


def backups(reader):
    reader.replacements |= {"/media/stick/": "", "FILE": "before-the-final.db"}
    reader.replacements["restore   "] = "restore --yes "
    reader.replacements["restore before"] = "restore --yes before"
    reader.serve()
    reader.shell("sttt register ann")
    reader.run("admin backup")
    reader.shell("sttt admin backup")
    reader.stop_server()
    assert "manual" in reader.run("sttt restore")
    reader.run("--check")
    reader.serve()
    assert "ann" in reader.shell("sttt player ann")


def cluster(reader):
    database = shlex.quote(reader.request.getfixturevalue("postgres").new_database())
    for url in "sttt:PASSWORD@db.example/sttt", "sttt@db.example/sttt":
        reader.replacements[f"postgresql://{url}"] = database
    reader.serve()
    reader.shell("sttt register ann")
    reader.stop_server()
    reader.run("copy-data")

    reader.serve(reader.block("sttt serve"))
    assert "ann" in reader.shell("sttt player ann")
    reader.write("my_bot.py", BOT)
    reader.start("sttt bot house:random")
    nodes = f"{reader.nowhere},{reader.replacements['ADDRESS']} --games 1"
    reader.replacements["one.example:3381,two.example:3381"] = nodes
    reader.run("sttt bot")
