"""Speed: hidden hands of five, two centre piles, and a side pile beside each to restart play."""

HAND, DRAW_PILE = 5, 15
CARDS_EACH = HAND + DRAW_PILE
