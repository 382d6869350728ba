import pytest

from tests.server.services.contest.support import USAGE, Contest, Worker, done, whole_game
from tests.server.services.records.test_ratings import rated_game
from tests.support.wire import play, start_game

CUP = {"tournament": "cup"}
ADDRESS = "10.77.88.99"


def play_a_cup(host, winner, loser):
    host.ask("create_tournament", format="round-robin", games_per_pairing=1, **CUP)
    for player in (winner, loser):
        player.ask("join", **CUP)
    host.ask("start_tournament", **CUP)
    game, _ = (player.expect("game_state", **CUP)["game"] for player in (winner, loser))
    loser.ask("resign", game=game)


def table(client):
    return [(row["name"], row["points"]) for row in client.ask("get_standings", **CUP)["standings"]]


def everything_stored(core):
    """Each value of each table, and with SQLite every byte of its files."""
    listing = (
        "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
        if core.database
        else "SELECT name FROM sqlite_master WHERE type = 'table'"
    )
    rows = [row for (name,) in core.rows(listing) for row in core.rows(f"SELECT * FROM {name}")]
    values = [one if type(one) is bytes else str(one).encode() for row in rows for one in row]
    return b"\n".join(values + [path.read_bytes() for path in core.folder.glob("sttt.db*")]).lower()


def test_a_renamed_player_keeps_its_token_games_rating_and_place(core):
    rude, other, host = core.account("rude"), core.account("other"), core.host()
    play_a_cup(host, rude, other)
    assert table(host)[0] == ("rude", 1)
    rated_game(rude, other)
    live = start_game(rude, other)
    assert host.ask("rename_player", name="RUDE", to="Polite")["type"] == "ok"
    assert "Polite" in rude.expect("error", fatal=True)["message"]
    polite = core.player("rude", token=rude.token)
    assert polite.name == "Polite"
    play(polite, other, live, [40, 36])
    assert table(host)[0] == ("Polite", 1)
    assert len(host.ask("get_games", player="polite")["games"]) == 2
    assert host.ask("get_leaderboard")["bots"][0]["name"] == "Polite"
    assert host.ask("get_player", name="rude")["name"] == "Polite"
    assert core.player("rude").name == "rude"


def test_live_games_follow_one_rename_after_another_and_still_end(core):
    ann, bob, host = core.account("ann"), core.account("bob"), core.host()
    games = start_game(ann, bob), start_game(bob, ann)
    for name, to in ("ann", "Anne"), ("bob", "Bert"), ("Anne", "Annie"):
        done(host.ask("rename_player", name=name, to=to))
    watcher, ann = core.player(), core.player(token=ann.token)
    states = [watcher.ask("watch", game=game) for game in games]
    assert [(one["x"], one["o"]) for one in states] == [("Annie", "Bert"), ("Bert", "Annie")]
    for game in games:
        ann.ask("resign", game=game)
        watcher.expect("game_over", game=game)


def test_a_rename_needs_a_free_name_and_carries_a_ban(core):
    a, _, host = core.account("a"), core.account("b"), core.host()
    core.player("banned")
    for name in ("a", "banned"):
        host.ask("ban", name=name)
    for name, why in (("B", "taken"), ("banned", "banned"), ("Admin", "reserved")):
        assert why in host.ask("rename_player", name="a", to=name)["message"]
    for name in ("A", "c"):
        assert host.ask("rename_player", name="a", to=name)["type"] == "ok"
    assert core.connect().ask("hello", versions=[1], token=a.token)["code"] == "banned"


def test_an_erased_player_is_nowhere_in_the_database(core):
    other, host = core.account("other"), core.host()
    earlier = core.player("zebediah")
    earlier.ask("resign", game=start_game(earlier, other))
    earlier.close()
    gone = core.connect(ADDRESS).hello("Quillon")
    gone.ask("register")
    host.ask("rename_player", name="quillon", to="Zebediah")
    gone = core.connect(ADDRESS).hello(token=gone.token)
    rated_game(other, gone)
    play_a_cup(host, gone, other)
    note = "Sorry, zebediah."
    fixed = host.ask("correct_result", round=1, board=1, number=1, result="draw", note=note, **CUP)
    assert fixed["type"] == "ok"
    host.ask("create_tournament", tournament="next", format="swiss")
    host.ask("enter_roster", tournament="next", data=b"name\nZebediah\nother")
    roster = "name,display name,mail\nZebediah,Zébulon,z@example.org\n".encode()
    assert host.ask("enter_roster", tournament="next", data=roster)["type"] == "roster_entered"
    host.ask("give_display_name", name="zebediah", display_name="Zeb the Great")
    host.ask("withdraw_entrant", tournament="next", name="other", note="at odds with ZÉBULON")
    host.ask("ban", name=core.player("zebediah2").name, reason="a friend of ZEBEDIAH")
    host.ask("rename_player", name="zebediah2", to="friend")
    host.ask("erase_player", name="friend")
    host.ask("kick", name="zebediah", reason="lives at Elm Street")
    gone = core.connect(ADDRESS).hello(token=gone.token)
    live = start_game(gone, other)
    gone.ask("seek")
    gone.ask("challenge", to="other")
    secrets = [b"zebediah", b"quillon", ADDRESS.encode(), b"elm street", b"bulon", b"z@example"]
    assert all(secret in everything_stored(core) for secret in secrets)
    rating = other.ask("get_player", name="other")["ratings"][0]["rating"]

    alias = host.ask("erase_player", name="zebediah")["alias"]
    assert [
        one
        for one in everything_stored(core).splitlines()
        if any(secret in one for secret in secrets)
    ] == []
    assert other.expect("game_over", game=live)["reason"] == "forfeit"
    assert sorted(table(host)) == [(alias, 0.5), ("other", 0.5)]
    assert len(other.ask("get_games", player="other")["games"]) == 4
    page = other.ask("get_player", name="other")
    assert (page["ratings"][0]["rating"], page["head_to_head"][0]["opponent"]) == (rating, alias)
    assert [row["name"] for row in other.ask("get_leaderboard")["bots"]] == ["other"]
    assert core.connect().ask("hello", versions=[1], token=gone.token)["code"] == "bad_token"
    assert host.ask("erase_player", name="zebediah")["code"] == "not_found"
    assert core.connect().ask("hello", versions=[1], name="erased-999")["code"] == "name_taken"


def test_erasing_leaves_longer_names_alone_and_a_running_tournament_goes_on(core):
    ann, anna, dotted = (core.account(name) for name in ("ann", "anna", "ann.b"))
    host = core.host()
    host.ask("create_tournament", format="round-robin", games_per_pairing=1, **CUP)
    for player in (ann, anna, dotted):
        player.ask("join", **CUP)
    assert host.ask("start_tournament", **CUP)["type"] == "ok"
    for reason in ("anna, ann.b and ann-2", "Sorry, Ann."):
        host.ask("kick", name=core.player().name, reason=reason)
    done(host.ask("erase_player", name="ann"))
    notes = [entry["note"] for entry in host.ask("get_audit")["entries"]]
    assert notes == ["", "", "anna, ann.b and ann-2"]
    core.wait(500)
    [game] = dotted.ask("get_player", name="ann.b")["live_games"]
    dotted.ask("resign", game=game)
    core.wait(1000)
    assert anna.expect("tournament_over")["rank"] == 1


def test_an_erased_teams_files_and_reports_are_nowhere_in_the_database(core):
    cup = Contest(core, games_per_pairing=1).enter("zebediah", "bob")
    cup.hand_in("zebediah", b"# by Quillon\n" * 10_000)
    worker = Worker(cup)
    worker.build(words="warning in Quillon's loop")
    cup.start()
    worker.take()
    printed = USAGE | {"stderr": "zebediah plays bob"}
    done(worker.report(whole_game(), ending={"x": printed, "o": printed}))
    assert b"quillon" in everything_stored(core)
    alias = done(cup.host.ask("erase_player", name="zebediah"))["alias"]
    assert [one for one in (b"zebediah", b"quillon") if one in everything_stored(core)] == []
    assert core.rows("SELECT stderr FROM bot_reports") == [(None,)]
    assert {name for name, _ in table(cup.host)} == {alias, "bob"}


def test_a_lapsed_guests_display_name_is_kept_only_for_its_games(core):
    player, looker = core.player("player"), core.player("looker")
    player.ask("resign", game=start_game(core.player(), player))
    for guest in (player, looker):
        done(guest.ask("set_display_name", display_name=f"The {guest.name}"))
        guest.close()
        core.player(guest.name)
    assert core.rows("SELECT shown FROM display_names") == [("The player",)]


def test_rename_changes_the_name_that_people_see_and_tells_their_screens(core):
    zoe, other = core.player(display_name="Zoe Muler", human=True), core.player("other")
    host, watcher = core.host(), core.player()
    game = start_game(zoe, other)
    watcher.ask("watch", game=game)
    done(host.ask("rename_player", name="zoe muler", to="Zoë Müller"))
    core.wait(1000)
    watcher.expect("names_changed")
    state = watcher.ask("watch", game=game)
    assert state["labels"] == {state["x"]: "Zoë Müller"}
    assert "names_changed" not in [message["type"] for message in other.drain()]
    refusal = other.ask("challenge", to="Zoë Müller")
    assert refusal["message"] == "Zoë Müller is not online"
    back = core.player("Zoe-Muler", token=zoe.token)
    assert back.ask("set_display_name", display_name="Rude")["code"] == "forbidden"
    entry = host.ask("get_audit")["entries"][0]
    assert (entry["subject"], entry["note"]) == ("Zoë Müller", "was Zoe Muler")


def test_renaming_and_erasing_teams_called_by_numbers_leaves_other_records_alone(core):
    cup = Contest(core, games_per_pairing=1).enter("2", "4")
    worker = Worker(cup)
    cup.start()
    worker.take()
    printed = USAGE | {"stderr": "score 4"}
    done(worker.report(whole_game(), ending={"x": printed, "o": printed}))
    core.account("1")
    done(cup.host.ask("kick", name=core.player("3").name, reason="round 1, board 4"))
    done(cup.host.ask("rename_player", name="1", to="Tigers"))
    done(cup.host.ask("erase_player", name="4"))
    assert core.rows("SELECT stderr FROM bot_reports") == [("score 4",)]
    assert core.rows("SELECT note FROM audit WHERE action = 'kick'") == [("round 1, board 4",)]


def test_an_erased_players_alias_may_be_taken_in_old_data(sqlite_core):
    core, host = sqlite_core, sqlite_core.host()
    number = core.account("ada").welcome["player_id"]
    core.account("other")
    alias = f"erased-{number}"
    core.submit(lambda tx: tx.execute("UPDATE players SET name = ? WHERE name = 'other'", alias))
    first = done(host.ask("erase_player", name="ada"))["alias"]
    assert first != alias and done(host.ask("erase_player", name=first))["alias"] == first


@pytest.mark.parametrize("name", ["\0", "a\0b", " ", "%", "\x1b[31m", "ß" * 256, "a (b)"])
def test_any_text_as_a_name_is_refused_in_plain_words(core, name):
    host = core.host()
    for request in ("get_player", "kick", "ban", "unban", "erase_player"):
        refusal = host.ask(request, name=name)
        assert refusal["code"] in ("not_found", "bad_message") and refusal["message"].isprintable()
    assert host.ask("get_games", player=name)["games"] == []


def test_the_record_follows_a_rename_and_the_host_edits_a_reason(core):
    rude, other, host = core.account("Rudeword"), core.account("other"), core.host()
    play_a_cup(host, rude, other)
    game = {"round": 1, "board": 1, "number": 1, **CUP}
    done(host.ask("correct_result", result="draw", note="Rudeword was cut off", **game))
    done(host.ask("correct_result", result="o", note="Rudeword was cut off", **game))
    done(host.ask("rename_player", name="Rudeword", to="Équipe 1"))
    first, _ = host.ask("get_corrections", **CUP)["entries"]
    assert "Équipe 1" in first["subject"] and first["reason"] == "Rudeword was cut off"

    def public():
        asks = [other.ask(f"get_{what}", **CUP) for what in ("corrections", "pairings", "games")]
        return [("a power cut" in str(one), "Rudeword" in str(one)) for one in asks]

    done(host.ask("edit_reason", action=first["number"], note="a power cut", **CUP))
    assert public() == [(True, False)] * 3
    done(host.ask("undo_action", **CUP))
    assert public() == [(True, False)] * 3
    done(host.ask("edit_reason", action=first["number"], **CUP))
    assert public() == [(False, False)] * 3
    assert host.ask("edit_reason", action=999, **CUP)["code"] == "not_found"


def test_an_erased_teams_members_are_nowhere_in_the_database(core):
    cup = Contest(core)
    roster = "team,name,email\nZebras,Quillon,q@example.org\nZebras,Xanthe,x@example.org\n"
    issued = done(cup.ask("enter_roster", data=roster.encode()))["tokens"]
    cup.tokens["Zebras"] = issued[0]["token"]
    cup.hand_in("Zebras")
    core.player().ask("ask_to_sign_in", name="Xanthe")
    done(cup.host.ask("erase_player", name="Zebras"))
    secrets = b"zebras", b"quillon", b"xanthe", b"@example"
    assert [one for one in secrets if one in everything_stored(core)] == []
