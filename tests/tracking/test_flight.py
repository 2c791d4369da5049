import numpy as np

from referee.tracking.flight import Flights, Sighting

SEVEN = np.eye(52)[6]


def test_a_card_that_is_read_in_flight_stays_with_its_name_though_another_flight_was_heading_there():
    flights = Flights()
    flights.follow([Sighting(0, 1.6, 1, None)])
    named, nameless = flights.follow([Sighting(1 / 30, 0, 1, SEVEN), Sighting(1 / 30, 1, 1, None)])
    assert named is not nameless
    assert flights.follow([Sighting(2 / 30, 0.3, 1, SEVEN)]) == [named]
