"""schema.json is current, and agrees with real traffic and with the codec."""

import base64
import json
from contextlib import closing

import jsonschema
import pytest

from sttt_protocol import Refusal, codec
from sttt_protocol.messages import EVENTS
from sttt_spec.schema import SCHEMA_FILE, build_schema
from tests.server.services.games.test_practice import challenge
from tests.server.services.lobby.test_bounds import house_bot
from tests.support.core import Core
from tests.support.cup import Cup
from tests.support.wire import Wire, play, start_game

SCHEMA = json.loads(SCHEMA_FILE.read_text())


def validator(shape, definitions=SCHEMA["$defs"]):
    return jsonschema.Draft202012Validator({"$ref": f"#/$defs/{shape}", "$defs": definitions})


def test_it_is_current():
    jsonschema.Draft202012Validator.check_schema(SCHEMA)
    assert build_schema() == SCHEMA, "run: python -m sttt_spec.schema"


@pytest.mark.parametrize(
    ("valid", "message"),
    [
        (True, {"type": "hello", "versions": [1], "name": None, "later": 1}),
        (False, {"type": "hello", "versions": [1], "name": "alpha\n"}),
        (False, {"type": "hello"}),
        (False, {"versions": [1]}),
        (True, {"type": "move", "game": "1", "ply": 0, "move": 80, "id": "a"}),
        (False, {"type": "move", "game": "1", "ply": 0, "move": 81}),
        (False, {"type": "move", "game": 1, "ply": 0, "move": 0}),
        (False, {"type": "ping", "later": 1}),
        (False, {"type": "pong"}),
        (True, {"type": "seek", "clock": {"move_ms": 1, "base_ms": None}}),
        (True, {"type": "seek", "clock": {"base_ms": 1, "increment_ms": 0}}),
        (False, {"type": "seek", "clock": {"base_ms": 1}}),
        (False, {"type": "seek", "clock": {"base_ms": 1, "increment_ms": 0, "move_ms": 1}}),
    ],
)
def test_it_takes_the_requests_that_the_codec_takes(valid, message):
    assert validator("FromClient").is_valid(message) == valid
    if valid:
        codec.to_request(message)
    else:
        with pytest.raises(Refusal):
            codec.to_request(message)


def said_around_a_house_bot(folder):
    """In this process, since a real `--house` takes long to start."""
    with closing(Core(folder)) as core:
        person, bot = (
            core.player("person", human=True, says_looking=True),
            house_bot(core, "house-master"),
        )
        game = challenge(person, bot, side="x", opening=[40, 36])
        person.ask("get_hint", game=game, ply=2)
        bot.ask("give_hint", game=game, ply=2, move=4)
        cup = Cup(core, "swiss", 1, start=False)
        person.ask("join", tournament="cup")
        cup.do("start_tournament")
        core.real_ms += 1000  # a stall, after which a person is sent `clocks`
        core.settle()
        replies = [person.ask("take_back", game=game), person.ask("get_review", game=game)]
        return replies + person.drain() + bot.drain()


def test_every_message_of_a_real_server_fits_it(server, tmp_path):
    heard = said_around_a_house_bot(tmp_path)

    class Recorder(Wire):
        def _read(self):
            heard.append(super()._read())
            return heard[-1]

    a, b = Recorder(server.port).hello("alpha"), Recorder(server.port).hello("beta", human=True)
    host = Recorder(server.port).hello(admin_token=server.admin_token)
    for player in (a, b):
        player.ask("register")
    game = start_game(a, b, rated=True)
    play(a, b, game, [40, 36])
    a.ask("offer_draw", game=game)
    b.ask("decline_draw", game=game)
    a.ask("seek", clock={"move_ms": 1000})
    host.ask("get_lobby")
    b.ask("resign", game=game)
    b.ask("decline_challenge", challenge=a.ask("rematch", game=game)["challenge"])
    host.ask("get_game", game=game)
    host.ask("get_player", name="alpha")
    host.ask("set_registration", open=False)

    cup = {"tournament": "cup"}
    host.ask("create_tournament", format="swiss", rounds=2, games_per_pairing=1, **cup)
    host.ask("enter_roster", data=b"name\nalpha\nbeta", **cup)
    for player in (a, b):
        player.ask("join", **cup)
    a.drain()
    host.ask("start_tournament", **cup)
    for _ in range(2):
        a.ask("resign", game=a.expect("game_state", **cup)["game"])
    a.expect("tournament_over")
    for request in ("get_standings", "get_pairings", "get_tournament_log"):
        host.ask(request, **cup)
    for request in ("get_bracket", "get_corrections", "get_league_history"):
        host.ask(request, **cup)
    host.ask("get_entry_status", name="alpha", **cup)
    host.ask("preview_correction", round=1, board=1, number=1, result="draw", **cup)
    host.ask("create_tournament", tournament="final", format="knockout", seed_from=["cup"])
    for request in ("games", "leaderboard", "tournaments", "connections", "audit", "nothing"):
        host.ask(f"get_{request}")
    host.ask("find_admin_token")
    a.ask("pair_device", code=a.ask("create_pairing_code", token=server.admin_token)["code"])
    host.ask("get_devices")
    for request in ("preview_roster", "enter_roster"):
        host.ask(request, tournament="final", data="team,id\nZoë,007".encode())
    host.ask("add_helper", helper="desk", **cup)
    for request in ("get_results", "get_roster", "get_helpers"):
        host.ask(request, **cup)
    host.ask("get_display_names", names=["Zoe"])
    host.ask("reset_token", name="Zoë")
    person = Recorder(server.port).hello("person", human=True)
    person.ask("set_display_name", display_name="A Person")
    person.expect("names_changed")
    code = person.ask("create_sign_in_code", token=person.token)["code"]
    host.ask("use_sign_in_code", code=code)
    host.ask("get_sign_in_answer", token=host.ask("ask_to_sign_in", name="A Person")["token"])
    host.ask("get_sign_in_requests")
    host.ask("get_address")
    host.ask("get_qr_code", text="https://games.example")
    host.ask("create_tournament", tournament="class", format="swiss", hosted=True, entry="open")
    team = {"tournament": "class", "token": a.token}
    upload = a.ask("begin_upload", file_name="bot.py", size=1, **team)["upload"]
    a.ask("upload_part", upload=upload, start=0, data=b"#", **team)
    a.ask("hand_in", upload=upload, **team)
    part = a.ask("get_file", version=1, **team)
    part["data"] = base64.b64encode(part["data"]).decode()  # as JSON Schema sees bytes
    a.ask("save_draft", draft="a", revision=0, file_name="bot.py", data=b"#", **team)
    a.ask("try_bot", version=1, against="house:easy", **team)
    for request in ("get_bot_reports", "get_sandboxes", "get_yardsticks"):
        a.ask(request, **team)
    a.ask("take_work", token=server.admin_token, worker="0" * 32, name="lab", languages=[])
    host.ask("get_workers")
    host.ask("get_sources", tournament="class")
    host.ask("check_again", tournament="class")
    for piece in host.ask("get_export", **cup)["pieces"]:
        piece["data"] = base64.b64encode(piece["data"]).decode()
    a.ask("seek", room="tea")
    b.ask("get_room", room="tea")
    b.ask("seek", room="tea")
    host.ask("kick", name="beta")
    a.expect("presence")
    for request in ("get_switches", "get_shared_addresses"):
        host.ask(request)
    host.ask("void_results", game=game)
    host.ask("erase_player", name="beta")
    host.ask("backup")
    backup = host.ask("get_backups")["backups"][0]
    part = host.ask("read_backup", name=backup["name"], written_at=backup["written_at"], offset=0)
    part["data"] = base64.b64encode(part["data"]).decode()

    assert {message["type"] for message in heard} == EVENTS.keys()
    # The published schema leaves room for later fields. Today's server must use none.
    closed = {
        name: shape | {"additionalProperties": False} if "properties" in shape else shape
        for name, shape in SCHEMA["$defs"].items()
    }
    for message in heard:
        validator("FromServer", closed).validate(message)
