import pytest

from sttt_protocol.messages import Review, ReviewedMove
from sttt_server.services.contest import reports, test_games
from sttt_server.services.games import reviews
from tests.server.services.contest.support import USAGE, Contest, Worker, done, whole_game
from tests.server.services.games.test_reviews import job
from tests.server.services.lobby.test_bounds import house_bot


@pytest.fixture
def cup(core):
    return Contest(core).enter("ann", "bob")


def ask(cup, team="ann", source=b"a draft", against="house:easy", **fields):
    if "version" not in fields:
        fields["upload"] = cup.upload(team, source, to_try=True)
    return cup.as_team(team, "try_bot", against=against, **fields)


def listed(cup, team="ann", **fields):
    return done(cup.as_team(team, "get_test_games", **fields))["games"]


def source_of(worker):
    bot = worker.order["x"]["bot"] or worker.order["o"]["bot"]
    return worker.ask("get_leased_file", lease=worker.lease, file=bot["file"])["data"]


def test_a_test_game_is_private_and_counts_for_nothing(cup):
    asked = done(ask(cup, opening=[40], side="o"))
    assert (asked["workers"], asked["games"][0]["state"]) == (0, "waiting")
    (worker := Worker(cup)).take()
    assert (worker.order["x"]["house"], source_of(worker)) == ("house:easy", b"a draft")
    assert listed(cup)[0]["state"] == "playing"
    usage = {"x": USAGE | {"output": ["theirs"]}, "o": USAGE | {"output": ["mine"]}}
    done(worker.finish(**usage))

    name = asked["games"][0]["game"]
    report = listed(cup, game=name)[0]["report"]
    assert report["record"]["moves"] == [40, *whole_game([40])]
    assert (report["output"], report["side"]) == (["mine"], "o") and "theirs" not in str(report)
    assert cup.as_team("bob", "get_test_games", game=name)["code"] == "not_found"
    assert cup.versions("ann") == (1, ["passed"]) and listed(cup, "bob") == []
    assert cup.core.rows("SELECT (SELECT count(*) FROM games), count(*) FROM files") == [(0, 2)]


def test_a_repeat_is_the_same_game_and_a_new_one_takes_the_other_side(cup):
    upload, worker = cup.upload("ann"), Worker(cup)
    for bot in {"upload": upload}, {"version": 1}:
        for _ in range(2):
            done(cup.as_team("ann", "try_bot", against="1", **bot))
        worker.play_all()
    done(cup.as_team("ann", "try_bot", against="1", upload=upload))
    assert [game["report"]["side"] for game in listed(cup)] == ["o", "x"]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"against": "house:hard"}, "choose from random, easy"),
        ({"against": "7"}, "no version 7"),
        ({"version": 7}, "no version 7"),
        ({"opening": [40, 40]}, "not legal"),
        ({"version": 1, "upload": 1}, "either"),
    ],
)
def test_a_wrong_request_says_why(sqlite_core, fields, words):
    assert words in ask(Contest(sqlite_core).enter("ann"), **fields)["message"]


def test_only_those_who_take_part_run_code_and_they_may_after_the_deadline(core):
    cup = Contest(core).enter("ann", "bob").start()
    done(ask(cup))
    upload = {"file_name": "bot.py", "size": 1}
    assert cup.as_team("ann", "begin_upload", **upload)["code"] == "forbidden"
    assert (
        cup.as_team("ann", "hand_in", upload=cup.upload("ann", to_try=True))["code"] == "forbidden"
    )
    assert cup.as_team("eve", "begin_upload", to_try=True, **upload)["code"] == "forbidden"
    assert ask(cup, "eve", version=1)["code"] == "forbidden"


def test_teams_take_turns_and_each_has_one_worker_and_three_games_waiting(cup):
    for source in b"a0", b"a1", b"a2", b"a3":
        done(ask(cup, "ann", source))
    for source in b"b1", b"b2":
        done(ask(cup, "bob", source))
    assert "3 newer" in listed(cup)[-1]["problem"]
    workers = [Worker(cup) for _ in range(3)]
    assert [bool(worker.take()) for worker in workers] == [True, True, False]
    workers[1].ask("stop_working", worker=workers[1].key)
    played = []
    while workers[0].take():
        played.append(source_of(workers[0]))
        done(workers[0].finish())
    assert played == [b"a1", b"b1", b"a2", b"b2", b"a3"]


@pytest.mark.parametrize(("format", "test_first"), [("league", True), ("round-robin", False)])
def test_they_go_ahead_of_a_league_and_leave_a_final_its_half(sqlite_core, format, test_first):
    cup = Contest(sqlite_core, format).enter("ann", "bob").start()
    done(ask(cup))
    worker = Worker(cup)
    assert worker.take() and worker.is_test
    assert worker.take(games_first=True) and worker.is_test == test_first


def test_builds_and_test_games_are_served_in_the_order_asked(sqlite_core):
    cup = Contest(sqlite_core).enter("ann", "bob")
    for step in lambda: ask(cup), lambda: cup.hand_in("bob"), lambda: ask(cup):
        step()
        sqlite_core.wait(250)
    (worker := Worker(cup)).take()
    done(worker.finish())
    worker.build()
    assert worker.take() and worker.is_test


def test_a_team_has_only_its_share_of_the_time(sqlite_core, monkeypatch):
    monkeypatch.setattr(test_games, "MOST_OWED_MS", 4000)
    cup = Contest(sqlite_core).enter("ann", "bob")
    done(ask(cup))
    (worker := Worker(cup)).take()
    sqlite_core.wait(3000)
    done(worker.finish())
    assert "try again in 2 s" in ask(cup)["message"]
    done(ask(cup, "bob"))
    sqlite_core.wait(2000)
    done(ask(cup))


def test_one_that_no_worker_finishes_or_can_build_fails_with_the_reason(cup):
    done(ask(cup))
    worker = Worker(cup)
    assert [bool(worker.take()) for _ in range(4)] == [True, True, True, False]
    assert "none finished" in listed(cup)[0]["problem"]

    (other := Worker(cup, languages=["c"])).take()
    done(ask(cup))
    for each, lacks in (worker, "c"), (other, "java"):
        assert each.take()
        done(each.ask("report_test_game", lease=each.lease, lacks=lacks, problem=f"no {lacks}"))
        assert not worker.take()
    assert listed(cup)[0]["problem"] == "No worker can build it: no java. Ask the host."


def test_an_illegal_or_unfinished_game_is_not_taken(cup):
    done(ask(cup))
    (worker := Worker(cup)).take()
    for moves in [40, 40], [40]:
        report = {"moves": moves, "spent_ms": [1] * len(moves), "ending": {"x": USAGE, "o": USAGE}}
        assert worker.ask("report_test_game", lease=worker.lease, **report)["type"] == "error"
    assert worker.report([40])["code"] == "not_found"


def test_the_analyst_reviews_a_test_game_for_its_team(cup):
    name = done(ask(cup))["games"][0]["game"]
    Worker(cup).play_all()
    house_bot(cup.core, "house-master")
    assert cup.as_team("ann", "review_bot_game", game=name)["ahead"] == 0
    wanted = job(cup.core, reviews.next_in_queue)
    assert wanted.moves == whole_game()
    moves = [ReviewedMove(x_score=0.5, best=0, best_x_score=0.5)]
    found = Review(game=wanted.game, moves=moves, turning_point=3)
    job(cup.core, lambda tx: reviews.store(tx, found))
    review = cup.as_team("ann", "review_bot_game", game=name)
    assert (review["game"], review["turning_point"]) == (name, 3)
    assert cup.as_team("bob", "review_bot_game", game=name)["code"] == "not_found"
    assert cup.nameless.ask("get_review", game=wanted.game)["type"] == "error"


def lose(worker, loser):
    side = "x" if worker.order["x"]["name"] == loser else "o"
    forfeit = {"side": side, "fault": "crash", "words": "", "waited_ms": 0}
    ending = {"x": USAGE, "o": USAGE, "forfeit": forfeit}
    done(worker.report([], len(worker.order["opening"]), ending=ending))


def test_logs_of_losses_outlive_those_of_wins_and_any_game_can_be_found(core, monkeypatch):
    monkeypatch.setattr(reports, "KEPT_TEXTS", 2)
    cup = Contest(core, games_per_pairing=6, openings=[[0]]).enter("ann", "bob").start()
    worker = Worker(cup)
    worker.take()
    lose(worker, "ann")
    worker.play_all()

    def found(**filters):
        return [one["game"] for one in cup.as_team("ann", "get_bot_reports", **filters)["reports"]]

    def has_text(game):
        return cup.as_team("ann", "get_bot_reports", game=game)["reports"][0]["stderr"] is not None

    won, lost = found(outcome="won"), found(outcome="lost")
    assert len(won) >= 2 and len(lost) >= 3 and sorted(won + lost) == sorted(found(opponent="bob"))
    assert all(map(has_text, lost)) and list(map(has_text, won)) == [True] + [False] * len(won[1:])
    assert found(outcome="forfeited", version=1) == ["1"] and found(version=2) == []


def test_yardsticks_come_weakest_first_whether_named_or_numbered(sqlite_core):
    levels = ["random", "1", "2", "easy", "4", "6", "medium", "7", "10", "master"]
    cup = Contest(sqlite_core, "league", yardsticks=sorted(levels))
    found = done(cup.enter("ann").as_team("ann", "get_yardsticks"))["yardsticks"]
    assert [one["house"] for one in found] == [f"house:{level}" for level in levels]


def test_a_yardstick_is_beaten_only_beyond_doubt(sqlite_core):
    cup = Contest(sqlite_core, "league", yardsticks=["medium", "easy"], opening_moves=4)
    cup.enter("ann").start()
    worker = Worker(cup)

    def progress():
        found = done(cup.as_team("ann", "get_yardsticks"))["yardsticks"]
        return {one["house"]: (one["wins"], one["beaten_by"]) for one in found}

    assert list(progress().items()) == [("house:easy", (0, None)), ("house:medium", (0, None))]
    for _ in range(200):
        if worker.take():
            sides = {worker.order[side]["name"] for side in "xo"}
            lose(worker, "house-easy" if "house-easy" in sides else "ann")
        sqlite_core.wait(250)
        wins, beaten_by = progress()["house:easy"]
        if beaten_by:
            break
    assert wins > 2 and beaten_by == 1 and progress()["house:medium"] == (0, None)
    cup.enter("ann")
    assert progress()["house:easy"] == (0, 1)
