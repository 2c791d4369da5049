"""The times and distances by which hands and cards are told apart. Each is rough, and is shared by all who need it."""

LOOK_S = 0.1  # from one look to the next, with a little to spare
LANDS_BEFORE_SEEN_S = 0.15  # the hand hides a card about this long after laying it
MOMENT_S = 0.3  # a hand passes over a card; two cards that show this close together may have come in either order
TRIP_S = 0.5  # a hand takes one card away and brings another
BEAT_S = 1.0  # two players who act together, or one who takes in the table
LONG_S = 1.2  # several cards can be played while a pile is out of sight for this long
PAUSE_S = 2.5  # nobody who is in the middle of something stops for longer

# In card widths.
IN_PLACE = 0.22  # a card that is read this near to where it lay has not moved
SAME_PLACE = 0.6  # two cards this near lie on one another
SIDE_BY_SIDE = 0.9  # two stockpiles lie no nearer
APART = 1.1  # a card this far from a pile, or from the line of a row, is no part of it
ROW_REACH = 3.3  # from the middle of a row; a face-down pile further along is a reserve
TABLE_REACH = 5.5  # the same for a face, which is then not in play

WELL_SEEN = 5  # clear looks at a card

# Chances.
SURE = 0.9  # of a name, or of whose hand it was
UNLIKE = 1 - SURE  # that two readings are of one card
RULED_OUT = 0.01  # not worth working out
NEGLIGIBLE = 1e-6  # keeps a chance from being nothing, and one time from being the same as another
