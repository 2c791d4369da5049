from referee import AddCall, Player
from referee.bundled import DEMO_CLIP


def is_a(kind):
    return lambda event: event.type == kind


def test_a_round_is_refereed_challenged_and_overturned(switch_on, computer, store, demo_calls):
    from mobile.app.widgets.picture import TablePicture

    tablet = switch_on(DEMO_CLIP)
    tablet.tap("Play")
    tablet.type("Player A", "Zoë")
    tablet.type("Player B", "Ben [2]")
    tablet.tap("Next")
    tablet.wait_for("I can read the whole table")
    tablet.hold_at(lambda event: event.type == "play" and event.t > 8)
    tablet.tap("Start")
    tablet.wait_for_hold()
    tablet.app.banner.hide()
    assert tablet.says("26 cards") and tablet.says("Round 1")
    assert tablet.says("13 left") and tablet.says("11 left") and tablet.says("Piles: 5 and 3")
    tablet.inspect("live")

    tablet.play_to(is_a("illegal"))
    assert tablet.words().count("Foul: Ben [2]") == 2  # one way up for each player
    tablet.wait(lambda: "Foul, Ben [2]. Nine on jack. Take it back." in computer.listener.heard)
    tablet.inspect("foul")

    tablet.play_to(is_a("retract"))
    tablet.tap("Challenge")
    tablet.wait(lambda: tablet.app.page.viewing)
    tablet.inspect("challenge")
    tablet.tap("Foul by Ben [2]")
    viewing = tablet.wait(lambda: tablet.app.page.viewing)
    assert tablet.says("Read as the nine of diamonds")
    tablet.inspect("replay")
    start = viewing.frame
    for name in ("Later", "Later", "Earlier", "Zoom", "Normal"):
        tablet.tap(name)
    assert (viewing.frame, viewing.is_zoomed, viewing.speed) == (start + 1, True, "4x slower")
    scrubber = tablet.find("Scrub")
    tablet.drag(scrubber.center, (scrubber.x, scrubber.center_y))
    assert viewing.frame == 0
    tablet.tap("Play")
    tablet.wait(lambda: viewing.frame > 1)
    tablet.tap("Export")
    tablet.inspect("export")
    tablet.tap("A picture")
    tablet.wait_for("Saved in")
    assert [path.suffix for path in computer.folder.iterdir()] == [".png"]
    tablet.tap("Overturn")
    assert tablet.says("(Corrected.)")
    tablet.hold_at(is_a("stalemate"))
    tablet.tap("Done")

    tablet.wait_for_hold()
    tablet.wait(lambda: computer.listener.heard[-5:] == ["Stalemate.", "One", "Two", "Three", "Spit!"])
    tablet.app.banner.hide()
    [picture] = tablet.widgets(TablePicture)
    card = next(card for card in picture.snapshot.cards if card.known and not card.known.place)
    tablet.drag(picture.on_screen([sum(side) / 4 for side in zip(*card.corners, strict=True)]))
    assert tablet.page == "CardPicker"
    tablet.inspect("card")
    suit = "Spades" if card.name[-1] != "S" else "Clubs"
    tablet.tap(suit)
    tablet.tap("It is the")
    umpire, right = tablet.app.session.live._scorer.umpire, (card.known.track.id, card.name[:-1] + suit[0])
    tablet.wait(lambda: right in [(lying.track.id, lying.name) for lying in umpire.view.cards])

    tablet.tap("Mute")
    heard = len(computer.listener.heard)
    tablet.play_to(is_a("count"))
    tablet.wait(lambda: tablet.page == "Results")
    assert tablet.says("Ben [2] slapped first") and tablet.says("32 cards") and tablet.says("20 cards")
    assert len(computer.listener.heard) == heard
    tablet.inspect("round")
    tablet.tap("Replay slap")
    tablet.wait(lambda: tablet.app.page.viewing)
    tablet.tap("Photo finish")
    tablet.inspect("photo-finish")
    tablet.tap("Zoë won")
    tablet.tap("Done")
    assert tablet.says("Zoë slapped first") and tablet.says("24 cards")
    tablet.tap("One more for A")
    assert tablet.says("25 cards") and tablet.says("27 cards")

    state = store.match(1).state()
    assert [call.original.type for call in state.calls if call.event.type != "challenge"] == [
        c.type for c in demo_calls
    ]
    assert [call.event.type for call in state.calls if call.original.type == "illegal"] == ["play", "illegal"]
    assert state.cards == {Player.A: 25, Player.B: 27}


def test_pause_coach_mode_a_win_and_the_rematch(switch_on, store):
    tablet = switch_on()
    tablet.hold_at(is_a("spit"))
    tablet.tap("Watch a demo")
    tablet.wait_for_hold()
    session = tablet.app.session
    tablet.tap("Pause")
    assert tablet.says("Paused") and session.tap.is_paused
    tablet.tap("Coach")
    tablet.inspect("coach-options")
    tablet.tap("Coach Player A")
    tablet.tap("Close")
    tablet.tap("Challenge")
    tablet.wait(lambda: tablet.app.page.viewing)
    for name in ("Foul: Player B", "Cancel", "Foul: Player B", "Both hands"):
        tablet.tap(name)
    assert not session.state().corrections
    tablet.inspect("adding-foul")
    tablet.tap("Add foul")
    [added] = [call.event for call in session.state().calls if call.number is None]
    assert (added.player, added.reason) == (Player.B, "both hands were used")
    assert tablet.says("1 foul")
    seen = []
    session.listeners.append(lambda _: seen.extend(session.snapshot.hints))
    tablet.hold_at(lambda event: event.t > 8 and any(hint.to for hint in session.snapshot.hints))
    tablet.tap("Resume")
    tablet.wait_for_hold()
    assert seen and {hint.player for hint in seen} == {Player.A}
    tablet.app.banner.hide()
    tablet.inspect("coach")

    last = session.state().calls[-1].event
    session.correct(AddCall(last.t + 0.01, "win", Player.A))
    tablet.app.page._results()
    tablet.wait_for("Player A wins!")
    tablet.inspect("match")
    tablet.hold_at(is_a("spit"))
    tablet.tap("Rematch")
    tablet.wait_for_hold()
    assert tablet.page == "Live"
    assert [match.state().winner for match in store.matches()] == [Player.A, None]


def test_history_opens_replays_exports_resumes_and_deletes(switch_on, computer, saved_demo, store):
    tablet = switch_on()
    tablet.tap("History")
    tablet.wait_for("Unfinished, 32 cards to 20")
    assert tablet.says("<b>Zoë</b> & 李雷 v '); DROP TABLE matches; --[red]/../ليلى")
    tablet.inspect("history")
    tablet.tap("Zoë")
    tablet.inspect("saved-match")
    tablet.tap("Stalemate")
    tablet.wait(lambda: tablet.app.page.viewing)
    tablet.tap("Overturn")
    assert sum(not call.stands for call in saved_demo.state().calls) == 1
    tablet.tap("Undo")
    tablet.tap("Uphold")
    assert all(call.stands for call in saved_demo.state().calls)
    for copies in (1, 2):
        tablet.tap("Export")
        tablet.tap("Data")
        tablet.wait(lambda copies=copies: len(list(computer.folder.glob("*.jsonl"))) == copies)
    tablet.tap("Resume")
    tablet.wait_for("I can read the whole table")
    tablet.tap("Resume")
    assert tablet.says("Round 2") and tablet.says("32 cards")
    assert tablet.says("Foul by")  # some twenty calls ago
    tablet.tap("Leave")
    tablet.inspect("leave")
    tablet.tap("Leave")
    tablet.tap("History")
    tablet.wait_for("Unfinished")
    for name in ("Zoë", "Delete", "Cancel"):
        tablet.tap(name)
    assert len(store.matches()) == 1
    tablet.tap("Delete")
    tablet.tap("Delete")
    tablet.wait_for("No matches yet")
    assert store.matches() == []
