"""What is taken on trust about people and their phones. It is broad, and what the camera does is fitted instead."""

SELDOM = 0.1  # the chance of whatever is unusual but does happen: a silent slap, a rival who gives up, late sound
_WRONG_CALL_COSTS = 20  # questions to the players
SURE = 1 - 1 / _WRONG_CALL_COSTS  # the chance above which a call costs less than a question

STRIKE_S = 0.1  # the least time in which a hand can come down
REACTS_S = 0.25  # to see that a row is cleared and set off; two rivals differ by about as much
SETTLES_S = 0.5  # by then a hand has shown whether it stays, bounces or strikes again
RACE_S = 10.0  # nobody is going to slap after this long
