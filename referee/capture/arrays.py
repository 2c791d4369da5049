"""Array aliases. OpenCV's stubs cannot keep track of element types, so these do not either."""

from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Image = NDArray[Any]  # BGR or single channel
Quad = NDArray[Any]  # 4 x 2 corners, clockwise, the first edge a short one
