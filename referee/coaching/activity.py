"""What a learner does in front of the camera: the lessons, a drill or a time trial."""

from abc import ABC, abstractmethod

from referee.coaching.hints import Hint
from referee.coaching.places import Places
from referee.coaching.surface import Surface
from referee.judging.events import Event
from referee.judging.view import TableView
from referee.tracking.observations import Observation


class Activity(ABC):
    """It is stepped on the session's thread. A screen reads only those attributes that are replaced whole."""

    def __init__(self) -> None:
        self.hints: list[Hint] = []

    @property
    def motion_since(self) -> float | None:
        """As an umpire's."""
        return None

    @property
    def counts_a_deal(self) -> bool:
        return False

    @property
    def view(self) -> TableView | None:
        return None

    @abstractmethod
    def see(self, observation: Observation, surface: Surface | None, places: Places) -> list[Event]:
        """Takes every frame, with a `surface` if its cards were looked at, and returns the calls."""
