"""Erasing people: one member of a team, and what format 3 keeps about anybody."""

import json

import pytest

from sttt_protocol.clock import DAY_MS
from tests.server.services.contest.support import USAGE, Contest, Worker, done, whole_game
from tests.server.services.rosters.test_importing import enter, tokens, undo
from tests.server.services.rosters.test_members import team_of

from .test_renaming import CUP, everything_stored, play_a_cup

BY_ROWS = "team,name,email\nReds,Quillon,qq@example.org\nReds,Xanthe,xx@example.org\n"
BY_FORM = (
    "Team,Member 1,Member 1 email,Member 2,Member 2 email\n"
    "Reds,Quillon,qq@example.org,Xanthe,xx@example.org\n"
)


def left_of(core, *words):
    """In the database and in its backups."""
    stored = everything_stored(core)
    for backup in [] if core.database else core.store.backups.all():
        stored += backup.path.read_bytes().lower()
    return [word for word in words if word.encode() in stored]


def back_up(core):
    if not core.database:
        core.wait(1)  # a backup is named by its time
        done(core.host().ask("backup"))


@pytest.mark.parametrize("roster", [BY_ROWS, BY_FORM], ids=["rows", "form"])
def test_one_member_goes_and_the_team_keeps_its_work(core, roster):
    cup = Contest(core)
    cup.tokens |= tokens(cup.host, roster)
    cup.enter("Quillon")
    draft = {"draft": "a" * 16, "revision": 0, "file_name": "bot.py", "data": b"a draft"}
    done(cup.as_team("Quillon", "save_draft", **draft))
    done(cup.as_team("Quillon", "try_bot", version=1, against="house:easy"))
    done(cup.ask("post_notice", text="Quillon, come and see me"))
    done(cup.ask("extend_deadline", team="Reds", until=4_102_444_800_000, note="Quillon is ill"))
    connected = core.player(token=cup.tokens["Quillon"])
    back_up(core)

    assert done(cup.host.ask("erase_player", name="qq@example.org"))["alias"] == "member"
    assert left_of(core, "quillon", "qq@", "xanthe", "xx@") == ["xanthe", "xx@"]
    assert connected.expect("error")["code"] == "kicked"
    assert [team_of(core, token) for token in cup.tokens.values()] == ["bad_token", "Reds"]
    assert cup.versions("Xanthe") == (1, ["passed"])
    assert len(cup.as_team("Xanthe", "get_drafts")["drafts"]) == 1


def test_a_member_who_has_left_is_erased_and_no_undo_brings_them_back(core):
    cup = Contest(core)
    enter(cup.host, BY_ROWS)
    done(enter(cup.host, "team,name,email\nReds,Xanthe,xx@example.org\n"))
    done(cup.host.ask("erase_player", name="Quillon"))
    done(undo(cup.host))
    assert left_of(core, "quillon", "qq@") == []


@pytest.mark.parametrize("name", ["Quillon", "qq@example.org"])
def test_somebody_who_entered_alone_and_in_a_team_goes_from_both(core, name):
    host = Contest(core).host
    enter(host, BY_ROWS)
    host.ask("create_tournament", tournament="solo", format="swiss")
    done(enter(host, "name,email\nQuillon,qq@example.org\n", "solo"))
    assert done(host.ask("erase_player", name=name))["alias"].startswith("erased-")
    assert left_of(core, "quillon", "qq@", "xanthe") == ["xanthe"]


def test_a_members_row_from_format_2_goes_too(sqlite_core):
    core, host = sqlite_core, Contest(sqlite_core).host
    team = core.account("Reds").welcome["player_id"]
    old_row = (
        "INSERT INTO members (tournament, player, file, in_team, entrant, details) "
        "VALUES (1, ?, -1, 1, 'Reds', ?)"
    )
    rows = [{"name": "Quillon", "email": "qq@example.org"}, {"name": "Xanthe"}]
    core.submit(lambda tx: tx.execute_many(old_row, [(team, json.dumps(row)) for row in rows]))
    done(host.ask("add_entrant", name="Reds", **CUP))
    back_up(core)
    done(enter(host, BY_ROWS))
    done(host.ask("erase_player", name="Quillon"))
    assert left_of(core, "quillon", "qq@", "xanthe") == ["xanthe"]


def test_notes_on_an_erased_teams_members_go_with_it(core):
    cup = Contest(core)
    enter(cup.host, BY_ROWS)
    done(cup.ask("post_notice", text="Quillon, come and see me"))
    done(cup.host.ask("erase_player", name="Reds"))
    assert left_of(core, "quillon") == []


def test_what_an_opponent_printed_at_each_move_goes(core):
    cup = Contest(core, games_per_pairing=1).enter("zebediah", "bob").start()
    worker, printed = Worker(cup), USAGE | {"output": ["against zebediah"]}
    worker.take()
    done(worker.report(whole_game(), ending={"x": printed, "o": printed}))
    done(cup.host.ask("erase_player", name="zebediah"))
    assert left_of(core, "zebediah") == []


def test_the_reason_for_a_correction_that_was_undone_goes(core):
    host = core.host()
    play_a_cup(host, core.account("zebediah"), core.account("other"))
    game = {"round": 1, "board": 1, "number": 1, **CUP}
    done(host.ask("correct_result", result="draw", note="zebediah was cut off", **game))
    done(host.ask("correct_result", result="o", **game))
    for _ in range(2):
        done(undo(host))
    done(host.ask("erase_player", name="zebediah"))
    assert left_of(core, "zebediah") == []


def test_the_roster_row_of_a_guest_who_has_lapsed_goes(sqlite_core):
    core, host = sqlite_core, sqlite_core.host()
    host.ask("create_tournament", format="swiss", **CUP)
    done(core.player("Quillon").ask("join", **CUP))
    done(enter(host, "name,email\nQuillon,qq@example.org\n", guests="keep"))
    done(host.ask("cancel_tournament", **CUP))
    core.restart()
    core.restart(down_ms=2 * DAY_MS)
    core.wait(61_000)
    assert core.rows("SELECT 1 FROM players WHERE name = 'Quillon'") == []
    done(core.host().ask("erase_player", name="Quillon"))
    assert left_of(core, "quillon", "qq@") == []


def test_deleting_an_event_empties_every_table_that_has_its_rows(sqlite_core):
    cup = Contest(sqlite_core, opening_moves=2)
    cup.tokens |= tokens(cup.host, BY_ROWS)
    cup.enter("Quillon")
    draft = {"draft": "a" * 16, "revision": 0, "file_name": "bot.py", "data": b"a draft"}
    done(cup.as_team("Quillon", "save_draft", **draft))
    done(cup.as_team("Quillon", "try_bot", version=1, against="house:easy"))
    done(cup.ask("post_notice", text="Hello"))
    done(cup.ask("extend_deadline", team="Reds", until=4_102_444_800_000))
    done(cup.ask("add_helper", helper="desk"))
    tables = sqlite_core.rows(
        "SELECT tables.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS one "
        "WHERE one.name = 'tournament'"
    )

    def filled():
        sql = "SELECT 1 FROM {} WHERE tournament IS NOT NULL"
        return [table for (table,) in tables if sqlite_core.rows(sql.format(table))]

    assert len(filled()) >= 11
    done(cup.ask("delete_tournament"))
    assert filled() == []
