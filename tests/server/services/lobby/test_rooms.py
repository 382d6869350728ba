def meet(x, o, room="Tea", **terms):
    x.ask("seek", room=room, side="x", **terms)
    o.ask("seek", room=room, **terms)
    o.expect("game_state")
    return x.expect("game_state")["game"]


def test_a_room_leads_to_its_latest_game(core):
    x, o, friend = core.player("ann"), core.player("bob"), core.player()
    assert friend.ask("get_room", room="tea", with_game=True)["code"] == "not_found"
    game = meet(x, o)
    assert friend.ask("get_room", room="tea")["code"] == "not_found"
    assert friend.ask("get_room", room="tea", with_game=True)["game"] == game
    x.ask("resign", game=game)
    x.ask("rematch", game=game), o.ask("rematch", game=game)
    rematch = x.expect("game_state")["game"]
    assert friend.ask("get_room", room="tea", with_game=True)["game"] == rematch != game
