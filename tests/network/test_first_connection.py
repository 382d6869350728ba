"""A first connection has no pin to go by, but a token can name its server."""

from tests.network.conftest import LAPTOP
from tests.network.test_commands import token_in


def test_a_token_from_the_host_is_sent_to_no_other_server_even_at_first(network):
    laptop, visitor = network.laptop, network.visitor
    real = laptop.serve()
    laptop.sttt("tournament", "create", "cup", "--format", "swiss")
    team = token_in(laptop.sttt("tournament", "add", "cup", "team"))
    helper = token_in(laptop.sttt("tournament", "helper", "cup", "desk"))
    real.kill()
    other = laptop.serve(data="another")
    assert "was not sent" in visitor.sttt("register", "team", "--token", team, code=1)
    assert "was not sent" in visitor.sttt("admin", "pair", env={"STTT_ADMIN_TOKEN": helper}, code=1)
    assert "login_failed" not in other.log
    saved = visitor.folder / "home/tokens" / f"{LAPTOP}:3381"
    saved.mkdir(parents=True)
    (saved / "team+0").write_text(team)
    visitor.sttt("lobby", env={"STTT_ADMIN_TOKEN": helper})  # neither stands in the way of a look
