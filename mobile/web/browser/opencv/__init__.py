"""The calls of OpenCV that the referee makes. The site installs this package as `cv2`.

OpenCV's own build for browsers is 11 MB, has no SIMD, lacks some of them, and copies every picture to and from its own
memory. Here the loops are in `mobile/web/kernels`, which works in place on numpy's arrays.
"""

from .flow import *  # noqa: F403
from .outlines import *  # noqa: F403
from .pictures import *  # noqa: F403


class error(Exception):
    pass
