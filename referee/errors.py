"""What goes wrong with the user's input. Each message is one line: the cause, and what to do."""


class RefereeError(Exception):
    """A file, a camera, the store of matches or a correction cannot be used."""


class DamagedVideoWarning(UserWarning):
    """Part of the video is missing. What there is of it was refereed."""


class RecordingWarning(UserWarning):
    """Something could not be saved, or old clips made way for new ones. Refereeing goes on."""
