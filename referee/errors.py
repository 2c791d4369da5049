"""What goes wrong with the user's input. Each message is one line: the cause, and what to do."""


class RefereeError(Exception):
    """The photo, video, camera or rules file cannot be used."""


class DamagedVideoWarning(UserWarning):
    """Part of the video is missing. What there is of it was refereed."""
