"""The referee's uses of OpenCV. The same text runs here on the real one, and in the browser on its stand-in."""

import cv2
import numpy as np


def _scene(height, width, right=0.0, down=0.0):
    """Smooth, and different in each colour."""
    y, x = np.mgrid[:height, :width] - np.array([down, right])[:, None, None]
    waves = [np.sin(x / (4 + n) + np.cos(y / 9) * n) + np.sin(y / (6 - n) + np.sin(x / 11) * 2) for n in range(3)]
    return np.round(np.dstack(waves) * 60 + 128).astype(np.uint8)


PICTURE, MOVED = _scene(90, 122), _scene(90, 122, 2.5, -1.5)
GREY, PART = np.ascontiguousarray(PICTURE[..., 0]), np.s_[7:58, 5:70]
MASK = (GREY > 190).astype(np.uint8)
QUAD = np.array([(20, 10), (100, 18), (110, 80), (12, 70)], np.float32)
BOX = np.array([(0, 0), (60, 0), (60, 45), (0, 45)], np.float32)
WARP = np.array([(0.9, 0.2, -14), (-0.15, 1.1, 6), (0.001, -0.0007, 1)])
POINTS = GREY[:20, :2].astype(np.float32) * (1, 1.5) + PICTURE[:20, :2, 1]


def _flow():
    flow = cv2.DISOpticalFlow.create(cv2.DISOpticalFlow_PRESET_FAST)
    flow.setFinestScale(1)
    flow.setUseMeanNormalization(False)
    return flow.calc(GREY, np.ascontiguousarray(MOVED[..., 0]), None)[12:-12, 12:-12]


def _shift_with_strays():
    moved = POINTS @ np.array([(0.99, 0.05), (-0.05, 0.99)]) + (7, -3)
    moved[::5] += 40
    matrix, agreed = cv2.estimateAffinePartial2D(POINTS.astype("f4"), moved.astype("f4"), ransacReprojThreshold=2)
    return np.concatenate([matrix.ravel(), agreed.ravel()])


def _blobs():
    """Each pixel by the first pixel of its blob, since the numbers may come in any order."""
    count, labels = cv2.connectedComponents(MASK)
    return np.append(np.unique(labels, return_index=True)[1][labels], count)


# Each is given with how far the two may differ.
CASES = {
    "warpPerspective": (lambda: cv2.warpPerspective(PICTURE, WARP, (97, 70), borderMode=cv2.BORDER_REPLICATE), 1),
    "warpPerspective, off the edge": (lambda: cv2.warpPerspective(PICTURE[PART], WARP, (97, 70)), 5),
    "warpPerspective, grey": (lambda: cv2.warpPerspective(GREY, WARP, (50, 41), borderMode=cv2.BORDER_REPLICATE), 1),
    "warpAffine": (lambda: cv2.warpAffine(PICTURE, WARP[:2], (130, 100), borderValue=(90.4, 120, 150, 0)), 4),
    "resize, to half": (lambda: cv2.resize(PICTURE, (61, 45), interpolation=cv2.INTER_AREA), 0),
    "resize, by area": (lambda: cv2.resize(PICTURE[PART], (23, 17), interpolation=cv2.INTER_AREA), 1),
    "resize, nearest": (lambda: cv2.resize(PICTURE, (32, 24), interpolation=cv2.INTER_NEAREST), 0),
    "resize, larger": (lambda: cv2.resize(PICTURE[PART], (100, 70)), 1),
    "blur": (lambda: cv2.blur(PICTURE, (3, 3)), 1),
    "blur, floats": (lambda: cv2.blur(GREY.astype(np.float32), (4, 7)), 1e-3),
    "blur, grey": (lambda: cv2.blur(GREY[PART], (7, 10)), 1),
    "remap": (lambda: cv2.remap(GREY[PART], (POINTS.reshape(4, 5, 2) / 5 - 9).astype("f4"), None, cv2.INTER_LINEAR), 1),
    "threshold": (lambda: cv2.threshold(PICTURE[PART], 128, 255, cv2.THRESH_BINARY)[1], 0),
    "countNonZero": (lambda: cv2.countNonZero(MASK[PART]), 0),
    "erode, bytes": (lambda: cv2.erode(GREY[PART], np.ones((5, 3), np.uint8)), 0),
    "absdiff": (lambda: cv2.absdiff(PICTURE[PART], MOVED[PART]), 0),
    "transform": (lambda: cv2.transform(cv2.absdiff(PICTURE, MOVED), np.full((1, 3), 3.0)), 0),
    "meanStdDev": (lambda: cv2.meanStdDev(PICTURE[PART]), 1e-6),
    "mean": (lambda: [cv2.mean(PICTURE), cv2.mean(GREY)], 1e-6),
    "connectedComponents": (_blobs, 0),
    "dilate": (lambda: cv2.dilate(MASK, np.ones((3, 5), np.uint8)), 0),
    "erode": (lambda: cv2.erode(GREY.astype(np.float32), np.ones((3, 3), np.uint8)), 0),
    "split": (lambda: cv2.split(PICTURE[PART]), 0),
    "cvtColor, grey": (lambda: cv2.cvtColor(PICTURE, cv2.COLOR_BGR2GRAY), 1),
    "cvtColor, four channels": (lambda: cv2.cvtColor(PICTURE[PART], cv2.COLOR_BGR2BGRA), 0),
    "copyMakeBorder": (lambda: cv2.copyMakeBorder(PICTURE[PART], 1, 2, 3, 4, cv2.BORDER_REPLICATE), 0),
    "flip": (lambda: [cv2.flip(PICTURE[PART], about) for about in (-1, 0, 1)], 0),
    "rotate": (lambda: np.concatenate([cv2.rotate(PICTURE[PART], turn).ravel() for turn in range(3)]), 0),
    "DISOpticalFlow": (_flow, 0.25),
    "perspectiveTransform": (lambda: cv2.perspectiveTransform(POINTS[None], WARP), 1e-9),
    "getPerspectiveTransform": (lambda: cv2.getPerspectiveTransform(QUAD, BOX), 1e-5),
    "getRotationMatrix2D": (lambda: cv2.getRotationMatrix2D((3, 4), 28, 1.5), 1e-9),
    "boundingRect": (lambda: cv2.boundingRect(QUAD * np.float32(0.37)), 0),
    "isContourConvex": (lambda: [int(cv2.isContourConvex(q)) for q in (QUAD, QUAD[::-1], QUAD[[0, 2, 1, 3]])], 0),
    "pointPolygonTest": (
        lambda: [cv2.pointPolygonTest(QUAD, at, far) for at in ((50, 40), (5, 5), (120, 50)) for far in (False, True)],
        1e-4,
    ),
    "intersectConvexConvex": (lambda: [cv2.intersectConvexConvex(QUAD, BOX + n)[0] for n in (0, 25, 200)], 1e-2),
    "estimateAffinePartial2D": (_shift_with_strays, 1e-3),
}


def results():
    return {name: (str((made := np.asarray(case())).dtype.kind), made.tolist()) for name, (case, _) in CASES.items()}
