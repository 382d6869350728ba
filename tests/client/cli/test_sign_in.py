"""Getting back in at the terminal, on a machine that has no token."""

import json
import re
import subprocess

from tests.client.cli.test_display_names import run  # noqa: F401
from tests.support.server import STTT


def test_by_a_code_from_another_machine(run, tmp_path, monkeypatch):  # noqa: F811
    run("register", "Zoë Müller")
    code = run("sign-in", "Zoë Müller").split()[-1]
    monkeypatch.setenv("STTT_HOME", str(tmp_path / "other"))
    assert "sttt sign-in" in run("register", "Zoë Müller", code=1)
    assert run("sign-in --code", code).startswith("Signed in as Zoë Müller.")
    assert json.loads(run("register --json", "Zoë Müller"))["name"] == "Zoe-Muller"
    assert "has been used" in run("sign-in --code", code, code=1)


def test_by_asking_the_host_who_tells_namesakes_apart(run, tmp_path, monkeypatch):  # noqa: F811
    for handle in ("first", "second"):
        run("register", handle)
        run("admin display-name", handle, "Ben Smith")
    monkeypatch.setenv("STTT_HOME", str(tmp_path / "other"))
    command = [*STTT, "sign-in", "Ben Smith"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as asking:
        number = re.search(r"\d{3}", asking.stdout.readline())[0]
        assert number in run("admin let-in")
        assert "Ben Smith (first); Ben Smith (second)" in run("admin let-in", number, code=1)
        run("admin let-in", number, "--as", "second")
        assert asking.stdout.read().startswith("Signed in as Ben Smith.")
    assert json.loads(run("register --json", "Ben Smith (second)"))["name"] == "second"
