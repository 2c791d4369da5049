import cv2
import numpy as np

from mobile.phone.messages import HEADER, PICTURE, SOUND


def part(kind, t, body, flags=0):
    return HEADER.pack(kind, flags, len(body), t) + body


def picture(t, size=(320, 240), kind=".jpg"):
    return part(PICTURE, t, cv2.imencode(kind, np.full((*size[::-1], 3), 90, np.uint8))[1].tobytes())


def sound(t, flags=0):
    return part(SOUND, t, np.full(320, 8192, "<i2").tobytes(), flags)
