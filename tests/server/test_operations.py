"""The unit file in docs/operations.md, checked as it is printed."""

import subprocess

from tests.support.docs import block, need
from tests.support.server import STTT


def test_systemd_accepts_the_unit(tmp_path):
    unit = tmp_path / "sttt.service"
    unit.write_text(block("operations.md", "[Service]").replace("/opt/sttt/bin/sttt", STTT[0]))
    checked = subprocess.run([need("systemd-analyze"), "verify", unit], capture_output=True)
    assert checked.returncode == 0 and b"sttt.service" not in checked.stderr
