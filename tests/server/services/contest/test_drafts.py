from sttt_server.services.contest import drafts
from tests.server.services.contest.support import Contest, done


def save(cup, text, revision=0, draft="a", team="ann"):
    fields = {"draft": draft, "revision": revision, "file_name": "bot.py", "data": text}
    return cup.as_team(team, "save_draft", **fields)


def text_of(cup, draft):
    return done(cup.as_team("ann", "get_drafts", draft=draft))["drafts"][0]["data"]


def test_a_save_never_overwrites_text_that_its_sender_has_not_seen(core):
    cup = Contest(core).enter("ann", "bob")
    done(save(cup, b"first \0"))
    for _ in range(2):  # as after a lost reply
        assert save(cup, b"hers", 1)["drafts"][0]["revision"] == 2
    assert save(cup, b"his", 1)["code"] == save(cup, b"his", 0)["code"] == "conflict"
    done(save(cup, b"his", draft="b"))
    assert (text_of(cup, "a"), text_of(cup, "b")) == (b"hers", b"his")
    assert cup.as_team("bob", "get_drafts")["drafts"] == []
    assert cup.as_team("bob", "get_drafts", draft="a")["code"] == "not_found"


def test_the_draft_that_was_saved_longest_ago_makes_room(core, monkeypatch):
    monkeypatch.setattr(drafts, "KEPT_DRAFTS", 2)
    cup = Contest(core).enter("ann")
    for draft, revision in ("a", 0), ("b", 0), ("a", 1), ("c", 0):
        done(save(cup, bytes([revision]), revision, draft))
    assert [one["draft"] for one in cup.as_team("ann", "get_drafts")["drafts"]] == ["c", "a"]


def test_drafts_and_test_games_go_with_their_team_and_their_tournament(core):
    cup = Contest(core).enter("ann", "bob")
    for team in "ann", "bob":
        done(save(cup, b"secret", team=team))
        done(cup.as_team(team, "try_bot", version=1, against="house:easy"))
    left = "SELECT (SELECT count(*) FROM drafts), (SELECT count(*) FROM test_games)"
    done(cup.host.ask("erase_player", name="ann"))
    assert core.rows(left) == [(1, 1)]
    done(cup.ask("delete_tournament"))
    assert core.rows(left) == [(0, 0)]
