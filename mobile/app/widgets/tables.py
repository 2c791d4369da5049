"""Drawn tables: the home page's fan, a deal, and a lesson's animation."""

from kivy.metrics import dp

from mobile.app import theme
from mobile.app.widgets import drawing
from mobile.app.widgets.drawing import Drawing
from referee.coaching.examples import Example
from referee.rules.cards import Card, Player
from referee.rules.spit.deals import Deal


class Fan(Drawing):
    def draw(self) -> None:
        width = min(self.size) / 3.9
        drawing.disc(self.center, min(self.size) / 2, theme.FELT)
        for n, name in enumerate(("7C", "8D", "9S", "10H"), start=-2):
            lean = n + 0.5
            at = (self.center_x + lean * width * 0.76, self.center_y + width * (0.12 - lean**2 * 0.11))
            drawing.card(Card.parse(name), at, width, -lean * 15)


class Avatar(Drawing):
    """Replays and exports call the players A and B, so each name goes with its letter."""

    def __init__(self, player: Player, size: float = 36) -> None:
        self._player = player
        super().__init__()
        self.size_hint, self.size, self.pos_hint = (None, None), (dp(size),) * 2, {"center_y": 0.5}

    def draw(self) -> None:
        drawing.disc(self.center, self.width / 2, theme.PLAYERS[self._player])
        drawing.words(self._player, self.center, self.width * 0.55, theme.DARK_INK)


class DealPicture(Drawing):
    """Every card of each stockpile shows, so that they can be counted."""

    def __init__(self, deal: Deal) -> None:
        self._deal = deal
        super().__init__()

    def draw(self) -> None:
        drawing.rounded(self.center, self.size, theme.FELT, dp(14))
        width = min(self.width / 8.6, self.height / 3.3)
        top, foot = self.top - width * 1.0, self.y + width * 0.4
        places = [(self.center_x + (n - 2.75) * width * 1.22, size) for n, size in enumerate(self._deal.stockpiles)]
        for x, size in places:
            for layer in range(size):
                drawing.card(None, (x, top - layer * width * 0.2), width)
            drawing.words(str(size), (x, foot), width * 0.5, theme.INK)
        x = self.center_x + 3.1 * width * 1.05
        for layer in range(min(self._deal.reserve, 4)):
            drawing.card(None, (x - layer * dp(1), top - width * 0.4 + layer * dp(1)), width)
        drawing.words(f"Reserve {self._deal.reserve}", (x, foot), width * 0.38, theme.INK)


class Animation(Drawing):
    def __init__(self, example: Example) -> None:
        self._example, self._t = example, 0.0
        self._drawn: object = None
        super().__init__()

    def tick(self, seconds: float) -> None:
        self._t = (self._t + seconds) % self._example.seconds
        if (now := (self._example.pieces(self._t), self._example.caption(self._t))) != self._drawn:
            self._drawn = now
            self.redraw()

    def draw(self) -> None:
        drawing.rounded(self.center, self.size, theme.FELT, dp(14))
        width = min(self.width / 8.9, self.height / 5.2)
        middle = self.center_y + width * 0.45
        for piece in self._example.pieces(self._t):
            at = (self.center_x + piece.x * width, middle - piece.y * width)
            if piece.card:
                drawing.card(piece.card if piece.face > 0 else None, at, width, squeeze=max(abs(piece.face), 0.05))
            elif piece.y < 2:
                drawing.hand(at, width * 1.5)
        drawing.words(self._example.caption(self._t), (self.center_x, middle + width * 1.72), width * 0.45, theme.INK)


class Steps(Drawing):
    """A tick for each lesson done, and a ring round the one that is showing."""

    def __init__(self, done: list[bool], current: int) -> None:
        self._done, self._current = done, current
        super().__init__()

    def draw(self) -> None:
        radius, pitch = self.height / 2, min(self.width / len(self._done), dp(44))
        for number, done in enumerate(self._done):
            at = (self.center_x + (number - (len(self._done) - 1) / 2) * pitch, self.center_y)
            if number == self._current:
                drawing.disc(at, radius + dp(3), theme.GOLD)
            drawing.disc(at, radius, theme.GREEN if done else theme.RAISED)
            if done:
                drawing.icon("check", at, radius * 1.5, theme.DARK_INK)
            else:
                drawing.words(str(number + 1), at, radius, theme.INK)
