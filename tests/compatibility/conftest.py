import os
import subprocess
from pathlib import Path

import pytest

VENV = Path(__file__).parents[2] / ".venv"


class Release:
    """An earlier release's commands."""

    def __init__(self, python, folder):
        self.python = python
        self.server = (python, "-I", "-m", "sttt_server")
        self.folder = folder
        self.processes = []

    def start(self, *arguments, server=None):
        process = subprocess.Popen(
            [self.python, "-I", "-m", "sttt_client.cli", *map(str, arguments)],
            env=os.environ | ({"STTT_SERVER": server.address} if server else {}),
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.processes.append(process)
        return process

    def finish(self, process):
        output = process.communicate(timeout=200)[0]
        assert process.returncode == 0, output
        return output

    def run(self, *arguments, server=None):
        return self.finish(self.start(*arguments, server=server))


@pytest.fixture
def open_release(tmp_path):
    """Gives a release by its number, and ends its commands after the test."""
    releases = []

    def open_(number):
        python = VENV / f"release-{number}/bin/python"
        if not python.exists():
            pytest.skip(f"release {number} is not installed: run .ci/install-releases")
        releases.append(Release(python, tmp_path))
        return releases[-1]

    yield open_
    for release in releases:
        for process in release.processes:
            process.kill()
            process.communicate()


@pytest.fixture(params=[1, 2], ids="release-{}".format)
def release(request, open_release):
    """Runs a test with each earlier release."""
    return open_release(request.param)


@pytest.fixture
def release_2(open_release):
    return open_release(2)
