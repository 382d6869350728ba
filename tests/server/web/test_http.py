"""The web port's plain HTTP."""

import gzip
import http.client
import re
import socket
import ssl
from email.utils import parsedate_to_datetime

import pytest
import trustme

from sttt_server.web.pages import load_files, page_answer
from sttt_server.web.peers import client_address, origin_allowed
from tests.support.server import wait_until
from tests.support.web import UPGRADE, WebWire, exchange, fetch
from tests.support.wire import Wire, play, start_game


def test_every_lasting_link_gets_the_page_under_a_strict_policy(server):
    links = ["/", "/game/7", "/player/a.b", "/tournament/cup", "/tournament/cup/projector"]
    for path in [*links, "/room/t%C3%A9a?from=chat", "/rules/", "/leaderboard", "/tournaments"]:
        response = fetch(server, path)
        assert (response.status, response.body[:15]) == (200, b"<!doctype html>"), path
        policy = response.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
        assert response.headers["X-Content-Type-Options"] == "nosniff"


def test_other_paths_are_not_found(server):
    outside = ["/static/../layer.py", "/static/%2e%2e/layer.py", "/static/js", "//", "/admin.token"]
    for path in [*outside, "/game/", "/game/1/2", "/room/%ff", "/room/%"]:
        assert fetch(server, path).status == 404, path


def test_files_have_a_type_and_can_be_cached_compressed_or_left_out(server):
    path = "/static/js/main.js"
    plain = fetch(server, path)
    assert plain.headers["Content-Type"].startswith("text/javascript")
    packed = fetch(server, path, headers={"Accept-Encoding": "br, gzip"})
    assert gzip.decompress(packed.body) == plain.body
    assert fetch(server, path, headers={"If-None-Match": plain.headers["ETag"]}).status == 304
    assert fetch(server, path, headers={"If-None-Match": '"old"'}).status == 200
    head = exchange(server, f"HEAD {path} HTTP/1.0\r\n\r\n".encode())
    assert f"Content-Length: {len(plain.body)}\r\n".encode() in head
    assert head.partition(b"\r\n\r\n")[1:] == (b"\r\n\r\n", b"")
    refused = fetch(server, path, "DELETE")
    assert (refused.status, refused.headers["Allow"]) == (405, "GET, HEAD")


@pytest.mark.parametrize(
    ("accepted", "packed"),
    [("gzip;q=1.0", True), ("br, GZIP ; q=0.5", True), ("*", True), ("gzip;q=0.0, *", False)],
)
def test_codings_have_weights(accepted, packed):
    answer = page_answer("/", if_none_match="", accept_encoding=accepted)
    assert ("Content-Encoding" in answer.headers) is packed


def test_dates_absolute_targets_and_broken_escapes(server):
    assert parsedate_to_datetime(fetch(server, "/healthz").headers["Date"]).year >= 2025
    assert fetch(server, "http://club.example/healthz?a").body == b"ok\n"
    assert fetch(server, "http://club.local").status == 200
    lost = fetch(server, "/player/100%")
    assert (lost.status, lost.body[:15]) == (404, b"<!doctype html>")


def test_the_page_never_turns_text_into_markup_or_names_another_site():
    for path, file in load_files().items():
        source = file.plain.decode().replace("http://www.w3.org/2000/svg", "")
        assert not re.search(r"innerHTML|outerHTML|insertAdjacentHTML|https?://", source), path


def test_health_and_metrics(server):
    x, o = Wire(server.port).hello(), Wire(server.port).hello()
    play(x, o, start_game(x, o), [40, 36])
    assert fetch(server, "/healthz").body == b"ok\n"
    assert b"sttt_moves_total 2.0" in fetch(server, "/metrics").body
    Wire(server.port).hello(admin_token=server.admin_token).ask("drain")
    wait_until(lambda: fetch(server, "/healthz").status == 503)


FORWARDED = [
    {"X-Forwarded-For": "127.0.0.1"},
    {"Forwarded": "for=192.0.2.7"},
    {"X-Real-IP": "192.0.2.7"},
    {"Via": "1.1 proxy"},
    {"Host": "laptop.local"},
]


@pytest.mark.parametrize("flags", [(), ("--trusted-proxy", "127.0.0.1")])
def test_a_forwarded_request_never_counts_as_loopback(start_server, flags):
    server = start_server(*flags, "--limit-accounts-per-hour", 1)
    for headers in FORWARDED:
        assert fetch(server, "/metrics", headers=headers).status == 403, headers
    assert exchange(server, b"GET /metrics HTTP/1.0\r\n\r\n").startswith(b"HTTP/1.1 403")
    first, second, third = (WebWire(server, additional_headers=FORWARDED[0]) for _ in range(3))
    assert first.hello().ask("find_admin_token")["code"] == "forbidden"
    assert first.ask("register")["type"] == "ok"
    assert second.hello().ask("register")["code"] == "limit_exceeded"
    assert third.ask("hello", versions=[1], admin_token=server.admin_token)["code"] == "bad_token"


def test_the_host_reads_the_metrics_from_elsewhere_over_https_alone(server):
    for scheme, token, status in [
        ("https", server.admin_token, 200),
        ("https", "wröng", 403),
        ("http", server.admin_token, 403),
    ]:
        headers = {"X-Forwarded-Proto": scheme, "Authorization": f"Bearer {token}"}
        assert fetch(server, "/metrics", headers=headers).status == status


def test_a_name_that_is_not_the_servers_is_refused(start_server):
    server = start_server("--public-url", "http://games.example:8080")
    for host, status in {
        "192.0.2.7:3382": 200,
        "[2001:db8::1]:3382": 200,
        "Laptop": 200,
        "laptop.local:3382": 200,
        "GAMES.example.:8080": 200,
        "stranger.example": 421,
        "127.0.0.1.stranger.example": 421,
        "games.example.stranger.example": 421,
    }.items():
        assert fetch(server, "/", headers={"Host": host}).status == status, host
    stranger = {"Host": "stranger.example"}
    page = stranger | {"Origin": "http://stranger.example"}
    assert fetch(server, "/ws", headers=UPGRADE | page).status == 421
    assert fetch(server, "/ws", headers=UPGRADE | stranger).status == 101  # a bot
    assert fetch(server, "/healthz", headers=stranger).status == 200


def test_malformed_requests_are_answered_and_harm_no_game(server):
    x, o = Wire(server.port).hello(), Wire(server.port).hello()
    game = start_game(x, o)
    get = b"GET / HTTP/1.1\r\nHost: a\r\n"
    for request, status in [
        (b"\x00\x01\xff\r\n\r\n", 400),
        (b"GET /\xff HTTP/1.1\r\n\r\n", 400),
        (b"GET / HTTP/1.1\n\n", 400),
        (b"GET / HTTP/1.1\r\n\r\n", 400),
        (get + b"no colon\r\n\r\n", 400),
        (get + b"A: \x00\r\n\r\n", 400),
        (get + b"Transfer-Encoding: chunked\r\n\r\n", 400),
        (b"POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 2\r\n\r\nhi", 400),
        (b"GET /" + b"a" * 9000 + b" HTTP/1.0\r\n\r\n", 431),
        (get + b"A: b\r\n" * 200 + b"\r\n", 431),
        (get + (b"A: " + b"b" * 8000 + b"\r\n") * 8, 431),
        (b"GET /ws HTTP/1.1\r\nHost: a\r\n\r\n", 426),
        (get + b"\r\n" + get + b"\r\n", 200),
    ]:
        assert exchange(server, request).startswith(b"HTTP/1.1 %d " % status), request[:40]
    play(x, o, game, [40, 36])
    assert "Traceback" not in server.log


def test_a_request_may_come_a_byte_at_a_time(server):
    with socket.create_connection(("127.0.0.1", server.web_port), 30) as peer:
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        looker = Wire(server.port).hello()
        for byte in b"GET /healthz HTTP/1.1\r\nHost: a\r\n\r\n":
            peer.send(bytes([byte]))
            looker.ask("ping")
        assert peer.makefile("rb").read().endswith(b"ok\n")


def test_an_unfinished_request_times_out(start_server):
    server = start_server("--limit-hello-ms", 1000)
    assert exchange(server, b"GET / HT").startswith(b"HTTP/1.1 408 ")


def test_only_the_hosts_own_pages_and_bots_may_open_a_websocket(start_server):
    server = start_server("--web-origin", "https://club.example")
    assert fetch(server, "/ws", headers=UPGRADE).status == 101
    for origin, status in {
        server.web_url: 101,
        "https://club.example": 101,
        "https://other.example": 403,
        "null": 403,
        "": 403,
    }.items():
        assert fetch(server, "/ws", headers=UPGRADE | {"Origin": origin}).status == status, origin


@pytest.mark.parametrize(
    ("origin", "host", "allowed"),
    [
        ("https://a.example", "A.example:443", True),
        ("http://[::1]:3382", "[::1]:3382", True),
        ("https://club.example", "inner:3382", True),
        ("http://club.example", "inner:3382", False),
        ("http://a.example:81", "a.example:82", False),
        ("http://a.example.other.example", "a.example", False),
    ],
)
def test_origins_are_compared_whole(origin, host, allowed):
    assert origin_allowed(origin, host, ["https://Club.example/"]) is allowed


@pytest.mark.parametrize(
    ("peer", "header", "client"),
    [
        ("192.0.2.1", "nonsense", "192.0.2.1"),
        ("10.0.0.1", "", "10.0.0.1"),
        ("10.0.0.1", "127.0.0.1, 192.0.2.1", "192.0.2.1"),
        ("10.0.0.1", "nonsense, 192.0.2.1:4000, 10.0.0.2", "192.0.2.1"),
        ("10.0.0.1", "[2001:DB8::1]:4000", "2001:db8::1"),
    ],
)
def test_the_client_is_the_nearest_untrusted_hop(peer, header, client):
    assert client_address(peer, header, lambda address: address.startswith("10.")) == client


def test_limits_follow_the_forwarded_address_only_behind_a_trusted_proxy(start_server):
    limit = ("--limit-connections-per-address", 1)
    forwarded = {"X-Forwarded-For": "192.0.2.7"}
    direct = start_server(*limit)
    with WebWire(direct, additional_headers=forwarded).hello().websocket:
        assert fetch(direct, "/", headers={"X-Forwarded-For": "192.0.2.8"}).status == 503

    proxied = start_server(*limit, "--trusted-proxy", "127.0.0.1")
    with WebWire(proxied, additional_headers=forwarded).hello().websocket:
        assert fetch(proxied, "/", headers=forwarded).status == 503
        assert WebWire(proxied, additional_headers=forwarded).receive()["code"] == "limit_exceeded"
        assert fetch(proxied, "/", headers={"X-Forwarded-For": "192.0.2.8"}).status == 200
        assert fetch(proxied, "/", headers={"X-Forwarded-For": "nonsense"}).status == 400


def test_the_page_the_websocket_and_the_house_bots_work_with_tls(start_server, tmp_path):
    authority, trusting = trustme.CA(), ssl.create_default_context()
    authority.configure_trust(trusting)
    trusting.check_hostname = False  # the certificate names the public host, as a real one does
    pem = tmp_path / "server.pem"
    authority.issue_cert("club.example").private_key_and_cert_chain_pem.write_to_path(pem)
    server = start_server("--tls-cert", pem, "--tls-key", pem, "--house")
    page = http.client.HTTPSConnection("127.0.0.1", server.web_port, context=trusting)
    page.request("GET", "/")
    assert b"Super Tic Tac Toe" in page.getresponse().read()
    looker = WebWire(server, ssl=trusting).hello()
    wait_until(lambda: "house-easy" in str(looker.ask("get_lobby")["online"]), 120)
