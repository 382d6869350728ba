import re


def test_an_unlisted_event_is_open_to_the_host_an_entrant_and_the_code(server, tmp_path):
    (tmp_path / "class.csv").write_text("name\nZoë Müller\n", "utf-8")
    create = ["tournament", "create", "cup", "--format", "swiss", "--roster", "class.csv"]
    said = server.sttt(*create, cwd=tmp_path).stdout
    [code] = re.findall(rf"{server.web_url}/tournament/cup\?code=(\w+)", said)
    [token] = re.findall(r"\bt[0-9a-f]{40,}", (tmp_path / "cup-tokens.csv").read_text("utf-8"))

    def standings(*flags, **env):
        done = server.sttt("tournament", "standings", "cup", *flags, env=env)
        return done.stdout + done.stderr

    assert "Zoë Müller" in standings()
    elsewhere = {"STTT_ADMIN_TOKEN": "not the host's"}
    assert re.search("cup is unlisted.*--unlock", standings(**elsewhere))
    assert "Zoë Müller" in standings("--unlock", code, **elsewhere)
    server.sttt("register", "Zoë Müller", "--token", token, env=elsewhere)
    assert "Zoë Müller" in standings(**elsewhere)
    assert server.sttt("tournament", "publish", "cup").returncode == 0
    assert "Zoë Müller" in standings(**elsewhere, STTT_HOME=str(tmp_path))


def test_a_second_export_keeps_a_table_that_was_edited(server, tmp_path):
    server.sttt("tournament", "create", "cup", "--format", "swiss")
    export = ["tournament", "export", "cup", "--output", tmp_path / "out"]
    server.sttt(*export)
    (tmp_path / "out/private/results.csv").write_text("my marks")
    server.sttt("tournament", "add", "cup", "ann", cwd=tmp_path)
    assert "results-old-1.csv" in server.sttt(*export).stderr
    assert [old.read_text() for old in tmp_path.glob("out/*/*-old-*")] == ["my marks"]
