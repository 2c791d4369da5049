"""Each screen: the view that it shows, and the commands that it accepts."""
