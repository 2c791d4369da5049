from itertools import count

import pytest

from referee.capture.ahead import ahead


def test_items_keep_their_order_and_an_error_comes_after_them():
    def failing():
        yield from range(10)
        raise ValueError("damaged")

    got = []
    with pytest.raises(ValueError, match="damaged"):
        got.extend(ahead(failing()))
    assert got == list(range(10))


def test_it_builds_no_backlog_and_closes_its_source():
    made = []

    def endless():
        try:
            for number in count():
                made.append(number)
                yield number
        finally:
            made.append("closed")

    items = ahead(endless())
    assert next(items) == 0
    items.close()
    assert made == [*range(9), "closed"]  # the one that was taken, and eight ahead
