"""Small videos and photos for the tests."""

from fractions import Fraction
from itertools import islice

import av
import numpy as np

from referee.bundled import DEMO_CLIP
from referee.capture.video import VideoFile


def demo_frames(seconds):
    return [frame.picture for frame in islice(VideoFile(DEMO_CLIP).frames(), round(seconds * 30))]


def write_video(path, pictures, times=None, rotation=0):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("h264", 30, options={"preset": "ultrafast", "crf": "20"})
        stream.height, stream.width = pictures[0].shape[:2]
        stream.codec_context.time_base = Fraction(1, 3000)
        if rotation:
            stream.set_display_rotation(rotation)
        for number, picture in enumerate(pictures):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), format="bgr24")
            frame.pts, frame.time_base = round((times[number] if times else number / 30) * 3000), Fraction(1, 3000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def bare_table():
    return np.full((240, 320, 3), (60, 90, 130), np.uint8)
