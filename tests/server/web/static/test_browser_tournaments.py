"""A tournament's page: what an entrant awaits, corrections, brackets, groups and leagues."""

import re

from tests.server.web.static.steps import (
    button,
    expect,
    join_as,
    lose,
    open_tournament,
    press,
    set_hidden,
    status,
)
from tests.support.server import wait_until

CUP = {"tournament": "cup"}


def names(page):
    return page.locator("tbody .name")


def test_a_waiting_entrant_is_told_what_for_and_how_long(server, visit):
    host, (alpha,) = open_tournament(server, ["alpha"], "swiss", rounds=1, no_show_ms=600_000)
    page = visit(server, "/tournament/cup")
    join_as(page, "ada")
    expect(status(page)).to_have_text("Waiting for the host to start")
    alpha.close()
    wait_until(lambda: not host.ask("get_player", name="alpha")["online"])
    host.ask("start_tournament", **CUP)
    absent = re.compile(r"alpha is absent, and forfeits in 9:\d\d")
    expect(status(page)).to_have_text(absent)
    page.get_by_role("link", name="Rules").click()
    expect(page.locator(".banner")).to_contain_text(absent)
    host.ask("pause_tournament", **CUP)
    expect(page.locator(".banner")).to_contain_text("The host has paused it")


def test_a_bye_and_a_break_are_told_and_the_crosstable_adds_up(server, visit):
    host, (alpha, _) = open_tournament(
        server, ["alpha", "beta"], "swiss", rounds=2, round_break_ms=600_000
    )
    page = visit(server, "/tournament/cup")
    join_as(page, "zoe")
    host.ask("start_tournament", **CUP)
    expect(status(page)).to_contain_text("You have a bye")
    lose(alpha)
    expect(status(page)).to_contain_text(re.compile(r"next round starts in 9:\d\d"))
    press(page, "Crosstable")
    expect(page.locator("th").last).to_have_text("Byes")
    expect(page.get_by_role("row", name="zoe").locator("td").last).to_have_text("1")


def test_withdrawing_warns_of_the_forfeit_and_the_hosts_withdrawal_is_final(server, visit):
    host, _ = open_tournament(server, ["alpha"], "arena")
    page = visit(server, "/tournament/cup")
    join_as(page, "ada")
    host.ask("start_tournament", **CUP)
    page.locator(".facts").get_by_role("link", name="cup").click()
    expect(page.locator(".tile .running")).to_be_visible()
    press(page, "Withdraw")
    expect(page.get_by_text("You will lose 1 game by forfeit.")).to_be_visible()
    press(page, "No")
    host.ask("withdraw_entrant", name="ada", **CUP)
    expect(status(page)).to_contain_text("host")
    expect(button(page, "Join")).to_be_hidden()


def test_a_paused_arena_shows_its_time(server, visit):
    host, _ = open_tournament(server, ["alpha", "beta"], "arena", duration_ms=600_000)
    host.ask("start_tournament", **CUP)
    host.ask("pause_tournament", **CUP)
    expect(visit(server, "/tournament/cup").locator(".progress")).to_contain_text(
        re.compile(r"Paused.*(10:00|9:\d\d) left")
    )


def test_a_tournament_that_is_cancelled_before_any_game_ranks_nobody(server, visit):
    host, _ = open_tournament(server, ["alpha"], "swiss")
    page = visit(server, "/tournament/cup")
    join_as(page, "ada")
    host.ask("cancel_tournament", **CUP)
    expect(page.locator(".toast")).to_have_text("cup was cancelled.")
    expect(page.locator("tbody .rank")).to_have_text(["", ""])


def test_every_view_shows_and_marks_a_correction(server, visit):
    host, (alpha, _) = open_tournament(server, ["alpha", "beta"], "arena")
    host.ask("start_tournament", **CUP)
    game = alpha.expect("game_state")["game"]
    host.ask("pause_tournament", **CUP)
    alpha.ask("resign", game=game)
    side = "x" if host.ask("get_game", game=game)["record"]["x"] == "alpha" else "o"
    page = visit(server, f"/game/{game}")
    expect(status(page)).to_contain_text("beta wins")
    host.ask(
        "correct_result", round=1, board=1, number=1, result=side, note="<b>a cable</b>", **CUP
    )
    expect(status(page)).to_contain_text(re.compile("alpha wins.*Corrected by the host"))
    expect(page.locator(".facts")).to_contain_text("As played: beta wins. <b>a cable</b>")

    page.goto(server.web_url + "/tournament/cup")
    expect(names(page)).to_have_text(["alpha", "beta"])
    press(page, "Latest games")
    expect(page.locator(".chip")).to_have_text(re.compile(r"\*$"))
    press(page, "Corrections (1)")
    expect(page.locator(".correction")).to_contain_text("<b>a cable</b>")
    page.goto(server.web_url + "/tournament/cup/projector")
    expect(page.locator(".tile-player", has_text="alpha")).to_contain_text("corrected1")
    page.goto(server.web_url + "/player/alpha")
    expect(page.locator(".entry")).to_contain_text(re.compile("Corrected by the host.*Won"))


def test_a_bracket_advances_settles_third_place_and_drops_a_disqualified_champion(server, visit):
    host, (a, b, c, d) = open_tournament(server, list("abcd"), "knockout", third_place=True)
    host.ask("start_tournament", **CUP)
    page = visit(server, "/tournament/cup?tab=bracket")
    expect(page.locator(".stage h3")).to_have_text(["Semi-final", "Final", "Third place"])
    final, third = (page.locator(".stage").nth(index) for index in (1, 2))
    lose(d)
    expect(final.locator(".name")).to_have_text(["a"])
    lose(c)
    b.expect("game_state")
    lose(b), lose(d)
    expect(final.locator(".through .name")).to_have_text("a")
    expect(third.locator(".through .name")).to_have_text("c")
    host.ask("disqualify_entrant", name=a.name, **CUP)
    expect(final.locator(".struck .name")).to_have_text("a")
    expect(final.locator(".through", has_text="disqualified")).to_have_count(0)


def test_double_elimination_has_a_losers_bracket(server, visit):
    host, (*_, c, d) = open_tournament(server, list("abcd"), "double-elimination")
    host.ask("start_tournament", **CUP)
    lose(c), lose(d)
    page = visit(server, "/tournament/cup?tab=bracket")
    expect(page.locator(".heading")).to_contain_text("Double elimination")
    losers = page.locator(".bracket").nth(1)
    expect(losers.locator(".name")).to_have_count(2)
    assert sorted(losers.locator(".name").all_inner_texts()) == ["c", "d"]
    press(page, "Pairings")
    expect(page.locator(".tournament h3")).to_have_count(2)


def test_groups_have_their_own_tables_and_stages_link_to_each_other(server, visit):
    host, (*_, c, d) = open_tournament(server, list("abcd"), "round-robin", groups=2)
    host.ask("start_tournament", **CUP)
    lose(c), lose(d)
    page = visit(server, "/tournament/cup")
    expect(page.locator(".pill")).to_have_text("Finished")
    expect(page.get_by_role("heading", level=3)).to_have_text(["Group A", "Group B"])
    open_tournament(server, [], "knockout", "final", seed_from=["cup"], top=1)
    page.get_by_role("link", name="final").click()
    expect(page.locator(".heading")).to_contain_text("Seeded from cup")
    expect(names(page)).to_have_text(["a", "b"])


def test_a_league_has_error_bars_and_a_chart(server, visit):
    host, (_alpha, beta) = open_tournament(server, ["alpha", "beta"], "league", games_per_pairing=2)
    host.ask("start_tournament", **CUP)
    for _ in range(6):
        lose(beta)
    page = visit(server, "/tournament/cup")
    expect(page.locator(".error-bar")).to_have_count(2)
    expect(page.get_by_role("row", name="alpha")).to_contain_text(
        re.compile(r"^1alpha.*\d\?? ±\d+")
    )
    press(page, "Chart")
    expect(page.locator("g.series polyline")).to_have_count(2)
    press(page, "beta")
    expect(page.locator("g.dimmed")).to_have_text("alpha")


def test_a_round_waits_for_a_locked_phone_and_the_projector_calls_its_player(server, visit):
    host, _ = open_tournament(server, ["alpha"], "swiss", rounds=1, no_show_ms=600_000)
    phone = visit(server, "/tournament/cup")
    join_as(phone, "ada")
    set_hidden(phone, True)
    wait_until(lambda: not host.ask("get_standings", **CUP)["standings"][1]["online"])
    host.ask("start_tournament", **CUP)
    projector = visit(server, "/tournament/cup/projector")
    expect(status(projector)).to_contain_text(re.compile(r"Your game is waiting:ada 9:\d\d"))
    expect(phone).to_have_title(re.compile("^Your game is waiting"))
    set_hidden(phone, False)
    expect(phone.locator(".big-board")).to_be_visible()
    expect(projector.locator(".call")).to_be_empty()


def test_a_phone_and_the_projector_show_the_present_round_of_a_bracket(server, visit):
    host, (_, b, c, d) = open_tournament(server, list("abcd"), "knockout")
    host.ask("start_tournament", **CUP)
    lose(c), lose(d)
    phone = visit(server, "/tournament/cup?tab=bracket", viewport={"width": 360, "height": 740})
    expect(phone.locator(".stage h3")).to_have_text(["Final"])
    screen = visit(server, "/tournament/cup/projector", viewport={"width": 1920, "height": 1080})
    expect(screen.locator(".stage h3")).to_have_text(["Final"])
    wait_until(lambda: screen.locator(".seed .name").first.bounding_box()["height"] > 60)
    b.expect("game_state"), lose(b)
    expect(phone.locator(".champion")).to_have_text("a wins")
    press(phone, "Show earlier rounds")
    expect(phone.locator(".stage h3")).to_have_text(["Semi-final", "Final"])
