from tests.support.server import sttt


def test_the_console_shows_the_last_backup_and_its_download_restores(server, visit, tmp_path):
    page = visit(server, f"/host#token={server.admin_token}")
    page.get_by_text("No backup yet").wait_for()
    page.get_by_role("button", name="Back up now").click()
    page.get_by_text("Last backup").wait_for()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    download.value.save_as(saved := tmp_path / download.value.suggested_filename)
    assert sttt("restore", saved, "--data", tmp_path / "new").returncode == 0
    assert (tmp_path / "new/admin.token").read_text().strip() == server.admin_token
