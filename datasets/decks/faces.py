"""The faces of a made-up deck: one house style, drawn card by card."""

from collections.abc import Collection

import cv2
import numpy as np

from datasets.chance import Chance, Colour
from datasets.decks import pips, portraits, printed
from datasets.decks.lettering import Lettering
from datasets.decks.printed import HEIGHT, JOKER, WIDTH
from referee.capture.arrays import Image
from referee.rules.cards import RANKS

DESIGNS = (
    "jumbo", "four-index", "four-colour", "german", "french", "corner-pips", "no-portraits", "strangers",
    "pictures", "one-pip", "hollow-pips", "small-index",
)  # fmt: skip
_FOREIGN = ({"J": "B", "Q": "D"}, {"J": "B", "Q": "D"}, {"A": "1", "J": "V", "Q": "D", "K": "R"})


def stamp(card: Image, mask: Image, centre: tuple[float, float], size: tuple[float, float], ink: Colour) -> None:
    width, height = max(2, round(size[0])), max(2, round(size[1]))
    x = int(np.clip(round(centre[0] - width / 2), 0, WIDTH - width))
    y = int(np.clip(round(centre[1] - height / 2), 0, HEIGHT - height))
    cover = cv2.resize(mask, (width, height), interpolation=cv2.INTER_AREA)[..., None] / np.float32(255)
    patch = card[y : y + height, x : x + width]
    patch[:] = patch + (np.array(ink, np.float32) - patch) * cover


def _hollow(pip: Image) -> Image:
    return cv2.subtract(pip, cv2.erode(pip, np.ones((len(pip) // 6 | 1,) * 2, np.uint8), borderValue=0))


class Faces:
    def __init__(
        self, chance: Chance, courts: str | None, *, novel: bool = False, designs: Collection[str] = ()
    ) -> None:
        """`courts` names the printed deck that lends its court cards. A `novel` deck has its own pip layouts.

        `designs` are any of DESIGNS that it must have. The others are left to chance.
        """
        self._layout = pips.novel_layout if novel else pips.layout
        self._seed = chance.getrandbits(32)
        self._courts, self._has_portraits = courts, "no-portraits" not in designs
        self._has_strangers = "strangers" in designs
        self._lettering = Lettering.pick(chance)
        self._letters = chance.choice(_FOREIGN) if chance.often(0.2) else {}
        self._letters = next(
            (_FOREIGN[n] for n, name in ((0, "german"), (2, "french")) if name in designs), self._letters
        )
        self._pips = [pips.shape(suit, chance) for suit in range(4)]
        black = chance.colour(5, 45)
        red = (chance.uniform(10, 70), chance.uniform(10, 65), chance.uniform(165, 245))
        self._inks = [black, red, red, black]
        if chance.often(0.08) or "four-colour" in designs:
            self._inks[:2] = chance.choice([((50, 135, 20), (200, 90, 20)), ((50, 135, 20), (10, 140, 240))])
        jumbo = chance.often(0.4) or "jumbo" in designs
        self._index_height = chance.uniform(33, 50) if jumbo else chance.uniform(19, 31)
        self._index_width = self._index_height * chance.uniform(0.5, 0.78)
        self._index_at = (self._index_width / 2 + chance.uniform(4, 10), self._index_height / 2 + chance.uniform(7, 14))
        self._index_pip = self._index_width * chance.uniform(0.75, 1.15)
        self._four_indices = chance.often(0.15 if jumbo else 0.4) or "four-index" in designs
        self._pip_width = chance.uniform(15, 26) if jumbo else chance.uniform(26, 41)
        self._pip_stretch = chance.uniform(1.0, 1.28)
        edge = self._index_at[0] + self._index_width / 2
        across = WIDTH / 2 - edge - self._pip_width * chance.uniform(0.35, 0.75)
        self._spread = (
            max(across, self._pip_width * 0.85),
            chance.uniform(44, 62) if jumbo else chance.uniform(62, 76),
        )
        self._frame = (int(edge + chance.uniform(-2, 4)), int(HEIGHT / 2 - self._spread[1] - self._pip_width * 0.68))
        self._frame_ink = chance.choice([black, black, (160, 90, 30), (60, 150, 190), chance.colour()])
        self._frame_all = chance.often(0.5 if jumbo else 0.04)
        self._panel = (chance.uniform(185, 245), 243, 248) if self._frame_all and chance.often(0.4) else None
        self._court_colours = np.eye(3, dtype=np.float32) + chance.normal(3, 3) * 0.1
        self._court_colours /= self._court_colours.sum(axis=1, keepdims=True)
        self._court_gamma = chance.scale(0.5, 1.3)
        self._court_blue = chance.choice([None, None, (30, 200, 235), (35, 30, 30), (90, 140, 60)])
        if "corner-pips" in designs:
            self._push_pips_out(chance)
        elif "small-index" in designs and not jumbo:
            self._index_height = chance.uniform(13, 22)
            self._index_width = self._index_height * chance.uniform(0.55, 0.95)
            self._index_pip = self._index_width * chance.uniform(0.7, 1.2)
            self._index_at = (self._index_width / 2 + chance.uniform(2, 14), chance.uniform(12, 27))
        if "hollow-pips" in designs:
            self._pips = [_hollow(pip) for pip in self._pips]
        self._has_pictures, self._has_one_pip = "pictures" in designs, "one-pip" in designs

    def _push_pips_out(self, chance: Chance) -> None:
        """Many continental decks have tiny indices, with the outer pips right beside them."""
        self._index_height = chance.uniform(13, 21)
        self._index_width = self._index_height * chance.uniform(0.6, 0.85)
        self._index_at = (self._index_width / 2 + chance.uniform(5, 9), self._index_height / 2 + chance.uniform(6, 11))
        self._index_pip = self._index_width * chance.uniform(0.85, 1.2)
        self._four_indices = chance.often(0.8)
        self._pip_width, self._pip_stretch = chance.uniform(27, 38), chance.uniform(0.85, 1.1)
        edge = self._index_at[0] + self._index_width / 2
        self._spread = (WIDTH / 2 - edge - self._pip_width * chance.uniform(0.4, 0.65), chance.uniform(76, 90))
        self._frame, self._frame_all, self._panel = (int(edge), chance.randint(8, 16)), False, None

    def draw(self, index: int) -> Image:
        chance = Chance(self._seed + index)
        suit, rank = divmod(index, 13)
        card = np.full((HEIGHT, WIDTH, 3), 250, np.uint8)
        if index == JOKER:
            return self._joker(card, chance)
        x, y = self._frame
        if self._panel:
            card[y:-y, x:-x] = self._panel
        if self._has_pictures:
            self._picture(card, chance)
        elif self._has_one_pip:
            self._pip(card, suit, (WIDTH / 2, HEIGHT / 2), 45 + self._seed % 50)
        elif rank >= 10:
            self._court(card, suit, rank, chance)
        elif rank == 0:
            self._ace(card, suit, chance)
        else:
            for across, down in self._layout(rank + 1, chance):
                centre = (WIDTH / 2 + across * self._spread[0], HEIGHT / 2 + down * self._spread[1])
                self._pip(card[::-1] if down > 0 else card, suit, (centre[0], min(centre[1], HEIGHT - centre[1])))
        if self._frame_all or (rank >= 10 and self._seed % 5):
            cv2.rectangle(card, (x, y), (WIDTH - x, HEIGHT - y), self._frame_ink, 1)
        letter = self._lettering.mask(self._letters.get(RANKS[rank], RANKS[rank]))
        for half in (card, card[::-1, ::-1]):
            self._index(half, letter, suit, rank)
        return card

    def _joker(self, card: Image, chance: Chance) -> Image:
        """A figure that stands one way up, with a word down the edge or a star in the corner."""
        if self._courts and chance.often(0.5):
            return printed.picture(self._courts, JOKER + chance.randrange(2))
        card[37:187, 30:130] = portraits.figure(chance)
        ink, size = chance.choice(self._inks), chance.uniform(10, 19)
        lettering = self._lettering if self._lettering.font and chance.often(0.8) else None
        for half in (card, card[::-1, ::-1]):
            for row, letter in enumerate("JOKER" if lettering else "*"):
                mask = lettering.mask(letter) if lettering else pips.star()
                stamp(half, mask, (15, 18 + row * size * 1.15), (size * 0.9, size) if lettering else (22, 22), ink)
        return card

    def _picture(self, card: Image, chance: Chance) -> None:
        """On a souvenir deck every card has a picture of its own, and only the index names it."""
        art = chance.choice([portraits.figure, portraits.view, *[portraits.stranger] * bool(self._courts)])(chance)
        if self._seed % 4 == 0:  # from edge to edge, and pale so that the index shows
            card[:] = 255 - (255 - cv2.resize(art, (WIDTH, HEIGHT))) * chance.uniform(0.25, 0.6)
            return
        x, y = self._frame[0], min(self._frame[1], 34)
        card[y:-y, x:-x] = cv2.resize(art, (WIDTH - 2 * x, HEIGHT - 2 * y), interpolation=cv2.INTER_AREA)

    def _pip(self, card: Image, suit: int, centre: tuple[float, float], width: float | None = None) -> None:
        width = width or self._pip_width
        narrow = 0.9 if suit == 1 else 1
        stamp(card, self._pips[suit], centre, (width * narrow, width * self._pip_stretch), self._inks[suit])

    def _index(self, card: Image, letter: Image, suit: int, rank: int) -> None:
        x, y = self._index_at
        height = self._index_height
        width = min(
            self._index_width * (1.25 if rank == 9 else 1.05), height * letter.shape[1] / letter.shape[0] * 1.15
        )
        for across in (x, WIDTH - x)[: 1 + self._four_indices]:
            stamp(card, letter, (across, y), (width, height), self._inks[suit])
            self._pip(card, suit, (across, y + height / 2 + 3 + self._index_pip * 0.62), self._index_pip)

    def _ace(self, card: Image, suit: int, chance: Chance) -> None:
        centre = (WIDTH / 2, HEIGHT / 2)
        if not chance.often(0.8 if suit == 3 else 0.08):
            self._pip(card, suit, centre, self._pip_width * chance.choice([1, 1, 1.2, 1.6, 2.2]))
            return
        ink, width = self._inks[suit], chance.uniform(50, 100)
        body = cv2.copyMakeBorder(cv2.resize(self._pips[suit], (100, 100)), 14, 14, 14, 14, cv2.BORDER_CONSTANT)
        depth = cv2.distanceTransform((body > 128).astype(np.uint8), cv2.DIST_L2, 3)
        scroll = chance.clouds(64, 128, chance.randint(4, 22), chance.randint(8, 40))
        scroll = np.hstack([scroll, scroll[:, ::-1]])
        body[(depth > chance.uniform(2, 14)) & (scroll > chance.uniform(-1.6, 0.8))] = 0
        if chance.often(0.45):
            body[(cv2.blur(body, (25, 25)) > 12) & (depth == 0) & (np.abs(scroll) < 0.35)] = 255
        stamp(card, body, (centre[0], centre[1] - chance.uniform(0, 12)), (width * 1.2, width * 1.4), ink)
        for line in range(chance.randint(0, 3)):
            words = (chance.normal(3, 40) > 0).astype(np.uint8) * 255
            stamp(card, words, (centre[0], 168 + line * 11), (chance.uniform(35, 85), 6), ink)

    def _court(self, card: Image, suit: int, rank: int, chance: Chance) -> None:
        x, y = self._frame
        y = min(y, 34)
        size = (WIDTH - 2 * x, HEIGHT - 2 * y)
        if self._courts and self._has_strangers:
            art = portraits.stranger(chance)
        elif self._courts and self._has_portraits:
            # Makers disagree on who wears what, so the index must outweigh the portrait.
            sitter = rank if chance.often(0.75) else chance.randint(10, 12)
            art = portraits.cut(self._courts, suit, sitter)
            if self._court_blue:
                art[art[..., 0] > art[..., 2].astype(int) + 60] = self._court_blue
            curve = (255 * np.linspace(0, 1, 256) ** self._court_gamma).astype(np.uint8)
            art = cv2.LUT(cv2.transform(art, self._court_colours), curve)
        else:
            art = portraits.abstract(chance)
        mirrored = chance.often(0.3)
        art = cv2.resize(art[:, ::-1] if mirrored else art, size, interpolation=cv2.INTER_AREA)
        card[y:-y, x:-x] = np.minimum(card[y:-y, x:-x], art)
        if not self._courts or chance.often(0.4):
            width = self._pip_width * 0.85
            for half in (card, card[::-1, ::-1]):
                corner = half[:, ::-1] if mirrored else half
                corner[y : y + int(width * 1.5), x : x + int(width * 1.25)] = 250
                self._pip(corner, suit, (x + width * 0.65, y + width * 0.78), width)
