"""Files as phones save them give the same calls as a clean one."""

import struct
import zlib
from fractions import Fraction
from itertools import islice

import av
import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from referee import RefereeError, read, watch
from referee.bundled import DEMO_CLIP
from referee.capture.hdr import HLG, PQ
from referee.capture.video import VideoFile

pytestmark = pytest.mark.filterwarnings("error::referee.DamagedVideoWarning")
_TO_BT2020 = np.array([(0.8956, 0.088, 0.0164), (0.0114, 0.9195, 0.0691), (0.0433, 0.3293, 0.6274)], np.float32)
_FAST = {
    "h264": {"preset": "ultrafast", "crf": "20"},
    "libx265": {"preset": "ultrafast", "crf": "18", "x265-params": "log-level=none"},
    "libvpx-vp9": {"deadline": "realtime", "cpu-used": "8", "crf": "24", "b": "0"},
}


@pytest.fixture(scope="module")
def foul():
    """2.4 s of the demo at 15 frames a second, in which an illegal card lands."""
    return [frame.picture for frame in islice(VideoFile(DEMO_CLIP).frames(), 663, 735, 2)]


@pytest.fixture(scope="module")
def clean(foul, tmp_path_factory):
    calls = gist(save(tmp_path_factory.mktemp("clean") / "clean.mp4", foul))
    assert [(call["type"], call["card"]) for call in calls] == [("play", "5S"), ("play", "4H"), ("illegal", "9D")]
    return [pytest.approx(call, abs=0.3) for call in calls]


def gist(path, start=0):
    """Pile by pile, since two of the cards land within a tenth of a second, one on each."""
    calls = sorted((line for call in watch(path) if "card" in (line := call.to_dict())), key=lambda c: c["pile"])
    return [call | {key: call[key] - start for key in ("t", "called_at")} for call in calls]


def as_hdr(picture, transfer):
    """With the paper at the reference white of ITU-R BT.2408."""
    nits = cv2.transform((picture / np.float32(255)) ** 2.4, _TO_BT2020) * 203
    if transfer == PQ:
        power = (nits / 10000) ** 0.1593017578125
        signal = ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375
    else:
        scene = (nits / 1000) ** (1 / 1.2)
        signal = np.where(
            scene < 1 / 12,
            np.sqrt(3 * scene),
            0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-6)) + 0.55991073,
        )
    frame = av.VideoFrame.from_ndarray((signal[..., ::-1] * 65535).astype(np.uint16), format="rgb48le")
    return frame.reformat(format="yuv420p10le", dst_colorspace=9)


def save(path, pictures, codec="h264", *, quarters=0, transfer=None, size=None, repeat=1, start=0, uneven=False):
    with av.open(f"file:{path}", "w", format={".mov": "mov", ".mkv": "matroska"}.get(path.suffix.lower())) as file:
        stream = file.add_stream(codec, 15 * repeat, options=_FAST[codec])
        stream.codec_context.time_base = Fraction(1, 24000)
        stream.width, stream.height = (size or pictures[0].shape[1::-1])[:: -1 if quarters % 2 else 1]
        if quarters:
            stream.set_display_rotation(90 * quarters)
        if transfer:
            stream.pix_fmt, context = "yuv420p10le", stream.codec_context
            context.color_trc, context.color_primaries, context.colorspace = transfer, 9, 9
        for number, picture in enumerate(pictures):
            picture = np.ascontiguousarray(np.rot90(cv2.resize(picture, size) if size else picture, -quarters))
            frame = (
                as_hdr(picture, transfer)
                if transfer
                else av.VideoFrame.from_ndarray(picture, "bgr24").reformat(format="yuv420p")
            )
            for copy in range(repeat):
                t = start + (number + copy / repeat + uneven * (number % 3) * 0.3) / 15
                frame.pts, frame.time_base = round(t * 24000), Fraction(1, 24000)
                file.mux(stream.encode(frame))
        file.mux(stream.encode())
    return path


@pytest.mark.parametrize(
    ("name", "how"),
    [
        ("Noël à la mer 1.MOV", {"codec": "libx265", "quarters": 1}),
        ("hlg.mov", {"codec": "libx265", "transfer": HLG, "quarters": 2}),
        ("hdr10.MP4", {"codec": "libx265", "transfer": PQ}),
        ("browser.webm", {"codec": "libvpx-vp9", "uneven": True}),
        ("late.mkv", {"start": 4000}),
        ("120 fps.mp4", {"repeat": 8, "quarters": 3}),
        ("240 fps.mp4", {"repeat": 16}),
        ("4K.mp4", {"size": (3840, 2400)}),
    ],
)
def test_a_phones_video_gives_the_calls_of_a_clean_one(tmp_path, foul, clean, name, how):
    assert gist(save(tmp_path / name, foul, **how), how.get("start", 0)) == clean


def test_a_portrait_video_gives_them_too(tmp_path, foul, clean):
    portrait = [np.pad(picture[:, 130:850], ((340, 340), (0, 0), (0, 0)), mode="edge") for picture in foul]
    assert gist(save(tmp_path / "portrait.mp4", portrait)) == clean


@pytest.mark.parametrize("transfer", [HLG, PQ])
def test_hdr_comes_out_in_the_colours_that_were_filmed(tmp_path, transfer):
    swatches = (
        np.array([[(235, 235, 235), (30, 30, 200), (25, 25, 25), (60, 110, 150)]], np.uint8).repeat(64, 0).repeat(64, 1)
    )
    (frame, *_) = VideoFile(save(tmp_path / "hdr.mp4", [swatches] * 9, "libx265", transfer=transfer)).frames()
    assert np.abs(frame.picture[32, 32::64].astype(int) - swatches[32, 32::64]).max() < 40


@pytest.mark.parametrize("name", ["IMG 1.HEIC", "écran.PNG", "turned.JPG", "turned.heic", "48 megapixels.jpg"])
def test_a_phones_photo_gives_the_cards_of_a_clean_one(tmp_path, foul, name):
    cv2.imwrite(str(tmp_path / "clean.png"), foul[0])
    photo, exif, scale = Image.fromarray(foul[0][..., ::-1]), Image.Exif(), 9 if "mega" in name else 1
    photo = photo.resize((photo.width * scale, photo.height * scale), Image.BICUBIC)
    if "turned" in name:
        photo, exif[0x0112] = photo.rotate(90, expand=True), 6
    if name.lower().endswith("heic"):
        pillow_heif.from_pillow(photo).save(
            tmp_path / name, quality=85, exif=exif.tobytes(), enc_params={"preset": "ultrafast"}
        )
    else:
        photo.save(tmp_path / name, quality=92, exif=exif)
    clean, found = (
        {c.card: np.mean(c.corners, 0) for c in read(tmp_path / n) if c.card not in ("back", "?")}
        for n in ("clean.png", name)
    )
    assert found.keys() == clean.keys() and len(clean) >= 8
    assert max(np.abs(found[card] / scale - clean[card]).max() for card in clean) < 8


def test_pictures_larger_than_any_phones_are_refused_before_they_are_decoded(tmp_path):
    png = bytearray(cv2.imencode(".png", np.zeros((8, 8), np.uint8))[1])
    png[16:24] = struct.pack(">II", 20000, 20000)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    (tmp_path / "huge.png").write_bytes(png)
    with pytest.raises(RefereeError, match=r"20000 x 20000 pixels.* 250 megapixels"):
        read(tmp_path / "huge.png")
    with pytest.raises(RefereeError, match=r"8200 x 64 pixels.* 8192"):
        watch(save(tmp_path / "wide.mp4", [np.zeros((64, 8200, 3), np.uint8)]))
