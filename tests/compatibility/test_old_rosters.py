"""A roster that release 2 entered is still the same people."""

import csv

from tests.support.server import ServerProcess
from tests.support.wire import Wire

TEAMS = (
    "team,student,email\n"
    "Reds,Ines,i@example.org\nReds,Mei,m@example.org\nBlues,Ravi,r@example.org\n"
)
PUPILS = "name,student id\nBen Smith,70001\nAna Silva,70002\n"


def test_old_rosters_keep_their_accounts_tokens_and_columns(
    release_2, start_server, database, tmp_path
):
    flags = ["--database", database] if database else []
    old = ServerProcess(tmp_path / "club", *flags, command=release_2.server).start()
    try:
        for name, content in ("teams", TEAMS), ("pupils", PUPILS):
            (tmp_path / f"{name}.csv").write_text(content)
            create = ["create", name, "--format", "swiss", "--roster", f"{name}.csv"]
            release_2.run("tournament", *create, server=old)
    finally:
        old.kill()
    server = start_server(*flags, data=tmp_path / "club")
    host = Wire(server.port).hello(admin_token=server.admin_token)

    def enter(tournament, content):
        reply = host.ask("enter_roster", tournament=tournament, data=content.encode())
        return [(one["name"], bool(one["token"])) for one in reply["tokens"]]

    headings, *rows = host.ask("get_results", tournament="teams")["table"]
    assert [row[headings.index("student")] for row in rows] == ["Ines", "Mei", "Ravi"]
    assert enter("pupils", "name,student id\nBen Smith,80001\n") == [("Ben-Smith-2", True)]
    assert enter("pupils", PUPILS) == [("Ben-Smith", False), ("Ana-Silva", False)]
    assert enter("teams", TEAMS) == [("Reds", True), ("Reds", True), ("Blues", True)]
    assert len(host.ask("get_results", tournament="teams")["table"]) == 4
    shared = next(csv.DictReader((tmp_path / "teams-tokens.csv").read_text().splitlines()))
    assert Wire(server.port).hello(token=shared["token"]).name == "Reds"
