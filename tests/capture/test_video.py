import av
import numpy as np
import pytest

from referee import DamagedVideoWarning, RefereeError
from referee.bundled import DEMO_CLIP
from referee.capture.frames import SAMPLE_RATE
from referee.capture.video import VideoFile
from tests.media import bare_table, write_video


def test_frames_carry_the_files_own_uneven_times(tmp_path):
    times = [5, 5.03, 5.1, 5.3]
    video = VideoFile(write_video(tmp_path / "uneven.mkv", [bare_table()] * 4, times))
    assert [frame.t for frame in video.frames()] == pytest.approx(times, abs=0.002)


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_phone_video_is_turned_upright(tmp_path, quarters):
    upright = bare_table()
    upright[:60, :60] = 255
    stored = np.rot90(upright, -quarters)
    (frame, *_) = VideoFile(write_video(tmp_path / "phone.mp4", [stored] * 2, rotation=90 * quarters)).frames()
    assert frame.picture.shape == upright.shape
    assert frame.picture[:50, :50].min() > 230


def test_sound_never_runs_ahead_of_the_picture():
    ends = [
        (frame.t, s.t + len(s.samples) / SAMPLE_RATE) for frame in VideoFile(DEMO_CLIP).frames() for s in frame.sound
    ]
    assert len(ends) > 500
    assert all(t - 0.1 < end <= t for t, end in ends)


def test_a_cut_off_video_plays_as_far_as_it_goes_and_warns(tmp_path):
    whole = DEMO_CLIP.read_bytes()
    (tmp_path / "cut.mp4").write_bytes(whole[: len(whole) // 4])
    with pytest.warns(DamagedVideoWarning, match="cut off after"):
        last = max(frame.t for frame in VideoFile(tmp_path / "cut.mp4").frames())
    assert 3 < last < 20


def test_a_video_cut_off_before_its_index_says_so(tmp_path):
    whole = write_video(tmp_path / "cut.mp4", [bare_table()] * 10).read_bytes()
    (tmp_path / "cut.mp4").write_bytes(whole[: whole.index(b"moov") - 10])
    with pytest.raises(RefereeError, match="cut off before its index"):
        VideoFile(tmp_path / "cut.mp4")


def test_tags_that_are_not_utf_8_do_not_stop_a_video(tmp_path):
    path = tmp_path / "tagged.mp4"
    with av.open(str(write_video(tmp_path / "plain.mp4", [bare_table()] * 4))) as plain, av.open(path, "w") as tagged:
        stream = tagged.add_stream_from_template(plain.streams.video[0])
        tagged.metadata["title"] = stream.metadata["handler_name"] = "Noel"
        for packet in (packet for packet in plain.demux() if packet.size):
            packet.stream = stream
            tagged.mux(packet)
    assert path.read_bytes().count(b"Noel") == 2
    path.write_bytes(path.read_bytes().replace(b"Noel", "Noël".encode("latin-1")))
    assert len(list(VideoFile(path).frames())) == 4


def with_sound(path, picture_s, sound_s, fps=30):
    with av.open(path, "w") as file:
        video, audio = file.add_stream("h264", fps), file.add_stream("aac", SAMPLE_RATE, layout="mono")
        video.codec_context.width, video.codec_context.height = 320, 240
        noise = np.random.default_rng(0)
        for second in range(max(picture_s, sound_s)):
            for _ in range(fps * (second < picture_s)):
                file.mux(video.encode(av.VideoFrame.from_ndarray(bare_table(), format="bgr24")))
            if second < sound_s:
                chunk = av.AudioFrame.from_ndarray(noise.random((1, SAMPLE_RATE), np.float32), "fltp", "mono")
                chunk.sample_rate, chunk.pts = SAMPLE_RATE, second * SAMPLE_RATE
                file.mux(audio.encode(chunk))
        file.mux([*video.encode(), *audio.encode()])
    return path


@pytest.mark.filterwarnings("error::referee.DamagedVideoWarning")
@pytest.mark.parametrize("name", ["whole.mkv", "whole.mp4", "whole.mov"])
@pytest.mark.parametrize(("sound_s", "fps"), [(4, 30), (1, 30), (3, 1)], ids=["longer sound", "shorter sound", "slow"])
def test_a_whole_video_draws_no_warning_whichever_track_ends_last(tmp_path, name, sound_s, fps):
    assert len(list(VideoFile(with_sound(tmp_path / name, 3, sound_s, fps)).frames())) == 3 * fps


def test_a_cut_off_mkv_with_sound_still_warns(tmp_path):
    whole = with_sound(tmp_path / "cut.mkv", 6, 7).read_bytes()
    (tmp_path / "cut.mkv").write_bytes(whole[: len(whole) // 2])
    with pytest.warns(DamagedVideoWarning, match="cut off after"):
        list(VideoFile(tmp_path / "cut.mkv").frames())
