from mobile.pace import Pace


def pictures_drawn(drawing_s):
    """In three seconds of a 60 Hz screen, with a new picture always waiting."""
    pace, now, drawn = Pace(), 0.0, 0
    while now < 2.99:
        is_due = pace.is_due(now, is_new=True)
        now, drawn = now + (drawing_s if is_due else 1 / 60), drawn + is_due
    return drawn


def test_a_quick_screen_draws_every_picture():
    assert (pictures_drawn(1 / 60), pictures_drawn(1 / 30)) == (180, 90)


def test_a_slow_screen_spends_about_half_its_time_on_pictures():
    assert 0.4 < pictures_drawn(0.06) * 0.06 / 3 < 0.55


def test_one_long_hitch_does_not_freeze_the_picture():
    pace = Pace()
    assert [pace.is_due(now, is_new=True) for now in (0, 5, 5.11)] == [True, False, True]
