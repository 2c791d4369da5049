"""What goes wrong with the user's input. Each message is one line: the cause, and what to do."""


class RefereeError(Exception):
    """A file, a camera, the store of matches or a correction cannot be used.

    Its message may be shown on a phone, so only `in_terminal` names a command, a flag, a path or a call's number.
    """

    def __init__(self, message: str, *, in_terminal: str = "") -> None:
        super().__init__(message)
        self.in_terminal = in_terminal or message


class DamagedVideoWarning(UserWarning):
    """Part of the video is missing. What there is of it was refereed."""


class RecordingWarning(UserWarning):
    """Something could not be saved, or old clips made way for new ones. Refereeing goes on."""

    def __init__(self, message: str, *, in_terminal: str = "") -> None:
        super().__init__(message)
        self.in_terminal = in_terminal or message

    @classmethod
    def of(cls, error: RefereeError, lead: str = "") -> "RecordingWarning":
        return cls(f"{lead} {error}".strip(), in_terminal=f"{lead} {error.in_terminal}".strip())
