import time
from datetime import UTC, datetime, timedelta

import pytest

from sttt_client.files import BadFile
from sttt_client.tournaments.settings import parse_start, read_settings
from sttt_protocol import NotationError
from sttt_protocol.spreadsheets import to_csv


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "saved"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


def test_settings_read_as_their_flags(saved):
    path = saved('\ufeffNo-Show = "5s"\r\nrounds = 3\r\nstart_at = 2030-05-01T18:00:00Z\r\n')
    assert read_settings(path, ["no_show", "rounds", "start_at"]) == {
        "no_show": "5s",
        "rounds": "3",
        "start_at": "2030-05-01T18:00:00+00:00",
    }


@pytest.mark.parametrize(
    ("content", "complaint"),
    [("rouds = 3", "did you mean rounds"), ("rounds = 5m", "line 1"), ("[cup]", "no heading")],
)
def test_bad_settings_are_named(saved, content, complaint):
    with pytest.raises(BadFile, match=complaint):
        read_settings(saved(content + "\n"), ["rounds"])


def test_start_times():
    now = datetime(2030, 5, 1, 8)
    for text in "2030-05-01 09:30", "9:30", "90m", "in 1.5h":
        assert parse_start(text, now) == (now + timedelta(minutes=90)).astimezone()
    assert parse_start("2030-06-01T12:00+02:00", now) == datetime(2030, 6, 1, 10, tzinfo=UTC)
    for text in "7:00", "01/06/2030 10:00", "2030-06-01", "10", "9:30 pm":
        with pytest.raises(NotationError):
            parse_start(text, now)


def test_no_cell_can_be_taken_for_a_formula():
    assert to_csv([["-A1", "=1", "+1", "@x", "a-1", 2.0, 0.5]]) == "'-A1,'=1,'+1,'@x,a-1,2,0.5\n"


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be set here")
def test_an_hour_that_comes_twice_or_never_is_named(monkeypatch, request):
    request.addfinalizer(time.tzset)
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        now = datetime(2027, 3, 27, 12)
        with pytest.raises(NotationError, match=r"twice.*02:30\+02:00 or 2027-10-31 02:30\+01:00"):
            parse_start("2027-10-31 02:30", now)
        with pytest.raises(NotationError, match="never comes"):
            parse_start("2027-03-28 02:30", now)
        assert parse_start("2027-10-31 02:30+01:00", now).astimezone(UTC).hour == 1
        assert parse_start("1d", now) - now.astimezone() == timedelta(hours=24)
