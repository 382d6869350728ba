import re


def test_an_unlisted_event_is_open_to_the_host_an_entrant_and_the_code(server, tmp_path):
    (tmp_path / "class.csv").write_text("name\nZoë Müller\n", "utf-8")
    create = ["tournament", "create", "cup", "--format", "swiss", "--roster", "class.csv"]
    said = server.sttt(*create, cwd=tmp_path).stdout
    [code] = re.findall(rf"{server.web_url}/tournament/cup\?code=(\w+)", said)
    [token] = re.findall(r"\bt[0-9a-f]{40}", (tmp_path / "cup-tokens.csv").read_text("utf-8"))

    def standings(*flags, **env):
        done = server.sttt("tournament", "standings", "cup", *flags, env=env)
        return done.stdout + done.stderr

    assert "Zoë Müller" in standings()
    elsewhere = {"STTT_ADMIN_TOKEN": "not the host's"}
    assert "cup is unlisted" in standings(**elsewhere)
    assert "Zoë Müller" in standings("--unlock", code, **elsewhere)
    server.sttt("register", "Zoë Müller", "--token", token, env=elsewhere)
    assert "Zoë Müller" in standings(**elsewhere)
    assert server.sttt("tournament", "publish", "cup").returncode == 0
    assert "Zoë Müller" in standings(**elsewhere, STTT_HOME=str(tmp_path))
