"""macOS's camera permission. Without it OpenCV fails just as it does when there is no camera."""

import sys

PENDING = "macOS is asking whether the camera may be used. Choose Allow in its dialog."
REFUSED = (
    "macOS has refused permission to use the camera. In System Settings, under Privacy & Security and then Camera, "
    "allow the terminal that runs this, and start it again."
)
_BY_STATUS = {0: PENDING, 1: REFUSED, 2: REFUSED}  # AVAuthorizationStatus: not determined, restricted, denied


def withheld() -> str | None:
    """Why the camera may not be used. Ask after trying to open it, which is what makes macOS show its dialog."""
    if sys.platform == "darwin":
        from AVFoundation import AVCaptureDevice, AVMediaTypeVideo

        return _BY_STATUS.get(AVCaptureDevice.authorizationStatusForMediaType_(AVMediaTypeVideo))
    return None
