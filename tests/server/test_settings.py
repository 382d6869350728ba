import pytest
from click.testing import CliRunner

from sttt_server import app
from sttt_server.cli import serve

FILE = (
    'port = 1\nweb-port = 2\ndata = "club"\ntrusted_proxy = ["10.0.0.0/8"]\n[limits]\nseeks = 3\n'
)


@pytest.fixture
def read(tmp_path, monkeypatch):
    """The settings that the server would run with, or else the complaint."""

    def read(content, *flags, **env):
        given = []
        monkeypatch.setattr(app, "run", lambda settings, _: given.append(settings))
        monkeypatch.setattr("sttt_server.logs.configure", lambda level: None)
        (tmp_path / "sttt.toml").write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        result = CliRunner().invoke(serve, ["--config", tmp_path / "sttt.toml", *flags], env=env)
        assert result.exit_code == (0 if given else 2)
        return given[0] if given else result.output

    return read


def test_a_flag_beats_the_environment_which_beats_the_file(read, tmp_path):
    settings = read(FILE, "--port", "7", STTT_SERVE_PORT="8", STTT_SERVE_WEB_PORT="9")
    assert (settings.port, settings.web_port, settings.limits.seeks) == (7, 9, 3)
    assert (settings.data, settings.trusted_proxies) == (str(tmp_path / "club"), ("10.0.0.0/8",))


@pytest.mark.parametrize(
    "saved",
    [
        FILE.encode("utf-8-sig"),
        FILE.encode("utf-16"),
        FILE.replace("\n", "\r\n\r\n"),
        FILE.replace("port", "Port").replace("limits", "LIMITS"),
    ],
)
def test_a_file_as_people_save_it(read, saved):
    assert read(saved) == read(FILE)


@pytest.mark.parametrize(
    ("content", "env", "named"),
    [
        ("prot = 1", {}, "did you mean port"),
        ("[limits]\nseekz = 1", {}, "limit_seekz"),
        ("", {"STTT_SERVE_PROT": "1"}, "STTT_SERVE_PORT"),
        ('data = ""', {}, "data in"),
        ('database = " "', {}, "is empty"),
        ('web_origin = [""]', {}, "is empty"),
        ("port = 1.5", {}, "port"),
        ("port = true", {}, "port"),
        ("port = 99999", {}, "port"),
        ("port = ", {}, "line 1"),
        ("trusted_proxy = 'proxy'", {}, "not an IP address"),
        ("web_origin = 'games.example'", {}, "not an origin"),
    ],
)
def test_a_mistake_is_refused_by_name(read, content, env, named):
    assert named in read(content, **env)


@pytest.mark.parametrize("flag", ["--data", "--database", "--host", "--tls-cert"])
def test_an_empty_flag_is_refused(read, flag):
    assert f"{flag} is empty" in read("", flag, "")
