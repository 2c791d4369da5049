from referee.rules.house import Game
from tests.match.test_records import AWKWARD, A, B, keep


def test_history_leads_to_each_players_record(switch_on, store):
    tablet = switch_on()
    tablet.tap("History")
    tablet.tap("Players")
    tablet.wait_for("No players yet")
    tablet.tap("Back")
    keep(store, "Sam", "Ann", B, game=Game.CALIFORNIA)
    keep(store, "Sam", "Ann", game=Game.SPEED)
    for n in range(12):
        keep(store, "Sam", AWKWARD, A if n % 3 else B, gap=2 - n / 10, slap=0.7 - n % 5 / 10, fouls=n % 4)
    tablet.inspect("rivals-history")
    tablet.tap("Players")
    tablet.wait_for("Won 8, lost 5, 1 unfinished")
    tablet.tap("Sam")
    assert tablet.says("Sam leads 8 to 4")
    assert tablet.says("Seconds to slap")
    tablet.inspect("rivals-record")
    tablet.tap("Speed")
    assert tablet.says("The last match of Speed")
    assert not tablet.says("Seconds to slap")
    tablet.tap(f"Against {AWKWARD}")
    assert tablet.says("Won 4, lost 8")
    tablet.tap("Back")
    tablet.tap("Back")
    assert tablet.page == "History"
