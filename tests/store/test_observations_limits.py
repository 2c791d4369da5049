"""A file of observations, or a wrong call, that is out of bounds gets one clear error."""

import gzip
import json
import struct
import tracemalloc
from pathlib import Path
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest

from referee import Game, Player, RefereeError, Rules
from referee.match.log import Setup, codec
from referee.store import observations_file, wrong_call
from referee.store.observations_file import read_observations, write_observations
from referee.tracking.observations import Observation
from tests.cli.commands import run

HEADING = b'{"observations": 2, "game": "speed"}\n'
REAL = gzip.decompress(Path(__file__).with_name("speed-format-1.obs").read_bytes()).splitlines()
DEALT = next(number for number, line in enumerate(REAL) if b'"quad"' in line)
NAN, INF = float("nan"), float("inf")


def frames(count):
    return gzip.compress(HEADING + b"".join(b'{"t":%d,"tracks":null}\n' % t for t in range(count)), 1)


def refusal(tmp_path, packed):
    (path := tmp_path / "seen.obs").write_bytes(packed)
    judged = []
    with pytest.raises(RefereeError) as caught:
        judged.extend(read_observations(path, Game.SPEED))
    return str(caught.value), len(judged)


def test_a_small_nested_file_gets_one_line(tmp_path):
    (path := tmp_path / "nested.obs").write_bytes(gzip.compress(HEADING + b"[" * 100_000))
    done = run("watch", path, "--game", "speed")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert f"{path} is damaged" in done.stderr


def test_ten_million_lines_are_refused_before_one_is_judged(tmp_path):
    said, judged = refusal(tmp_path, frames(100_000) * 100)
    assert (said, judged) == (
        "seen.obs is too large to judge. Observations may come to no more than 1,000,000 frames.",
        0,
    )


def test_so_is_a_small_file_that_unpacks_to_a_large_one(tmp_path):
    said, judged = refusal(tmp_path, frames(1) + gzip.compress(b" " * 5_000_000) * 100)
    assert ("200 times its own size" in said, judged) == (True, 0)


def test_so_is_a_file_that_was_cut_short(tmp_path):
    assert refusal(tmp_path, frames(1000)[:-20]) == ("seen.obs is damaged, or holds no observations.", 0)


def test_what_is_written_can_be_read_up_to_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(observations_file, "MOST_FRAMES", 5)
    path = tmp_path / "seen.obs"
    assert write_observations(path, Game.SPIT, map(Observation, range(5))) == 5
    with pytest.raises(RefereeError, match="more than 5 frames"):
        write_observations(path, Game.SPIT, map(Observation, range(6)))
    assert [one.t for one in read_observations(path, Game.SPIT)] == [0, 1, 2, 3, 4]


def test_a_still_table_is_within_the_limit_on_growth(tmp_path):
    still = json.loads(REAL[DEALT]) | {"tracks": []}
    del still["layout"]
    lines = [*REAL[: DEALT + 1], *(json.dumps(still | {"t": t}).encode() for t in range(1, 3600))]
    (path := tmp_path / "still.obs").write_bytes(gzip.compress(b"\n".join(lines)))
    assert sum(1 for _ in read_observations(path, Game.SPEED)) == len(lines) - 1


@pytest.mark.parametrize(
    ("where", "value", "cause"),
    [
        ("t", json.loads(REAL[DEALT - 1])["t"], "no later than in the line before"),
        ("t", -1, "no later than in the line before"),
        ("t", NAN, "is not a number"),
        ("t", "1", "is not a number"),
        ("t", INF, '"t" cannot be right'),
        ("t", 1e300, "too large"),
        ("t", 10**400, "too large"),
        ("layout", None, '"layout" cannot be right'),
        ("layout.piles", [[0, 0]], '"piles" cannot be right'),
        ("layout.piles", 4, '"piles" cannot be right'),
        ("layout.to_table", [[0, 0, 0]] * 3, '"to_table" cannot be right'),
        ("layout.bare", [9], '"bare" cannot be right'),
        ("layout.rows", {"A": 2}, '"rows" cannot be right'),
        ("to_picture", [1, 2, 3], '"to_picture" cannot be right'),
        ("hands.A.over", [0], '"hands" cannot be right'),
        ("hands", {}, '"hands" cannot be right'),
        ("knocks", [{"t": INF, "loudness": 1}], '"knocks" cannot be right'),
        ("movements", [{"motions": {}, "meetings": []}], '"movements" cannot be right'),
        ("tracks.0.quad", [[0, 0]] * 3, '"quad" cannot be right'),
        ("tracks.0.quad", [[NAN, 0]] * 4, '"quad" cannot be right'),
        ("tracks.0.quad", [[10**400, 0]] * 4, "cannot be read"),
        ("tracks.0.quad", [[0, 0], [0]], "cannot be read"),
        ("tracks.0.odds", [1], '"odds" cannot be right'),
        ("tracks.0.odds", [0] * 52, '"odds" cannot be right'),
        ("tracks.0.hands", [5, -4], '"tracks" cannot be right'),
        ("tracks.0.shows", "joker", "cannot be read"),
        ("tracks", [{"id": 0}] * 501, "more than 500 tracks"),
        ("more", " " * 1_000_000, "more than 1,000,000 bytes"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_line_that_cannot_be_right_is_named(tmp_path, where, value, cause):
    part = line = json.loads(REAL[DEALT])
    *way, last = (int(key) if key.isdigit() else key for key in where.split("."))
    for key in way:
        part = part[key]
    part[last] = value
    said, judged = refusal(tmp_path, gzip.compress(b"\n".join([*REAL[:DEALT], json.dumps(line).encode()])))
    assert (cause in said, f"line {DEALT + 1}" in said.lower(), judged) == (True, True, DEALT - 1)


def report(**changes):
    setup, call = Setup(Rules(game="speed"), {Player.A: ""}, None, "2026-01-01T10:00:00"), {"t": 1, "type": "play"}
    whole = codec.unstructure(wrong_call.WrongCall(setup, call, [], [call], [], [], None, 9))
    return json.dumps({"spit_referee_wrong_call": 1} | whole | changes)


def zipped(tmp_path, heading, pages=(), method=ZIP_DEFLATED):
    with ZipFile(path := tmp_path / "call.zip", "w", method) as archive:
        archive.writestr("call.json", heading)
        for number, page in enumerate(pages):
            archive.writestr(f"observations/{number:04}.obs", page)
    return path


def test_a_sound_wrong_call_is_read(tmp_path):
    _, observations = wrong_call.unpacked(zipped(tmp_path, report(), [frames(3), frames(5)]))
    assert [one.t for one in observations] == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        (lambda: ["[" * 5000], "is damaged"),
        (lambda: [report(until=NAN)], "is damaged"),
        (lambda: [report(until=10**400)], "is damaged"),
        (lambda: [report(wrong=[{"type": "play"}])], "is damaged"),
        (lambda: [report(log=[["call", "[" * 5000]])], "is damaged"),
        (lambda: [report(), [], ZIP_BZIP2], "is damaged"),
        (lambda: [report(more=" " * 2_000_000)], "too large to hold one call"),
        (lambda: [report(), [frames(1)] * 2000], "too large to hold one call"),
        (lambda: [report(), [frames(100_000)] * 11], "1,000,000 frames"),
    ],
)
def test_a_wrong_call_that_is_out_of_bounds_is_refused_at_once(tmp_path, parts, cause):
    with pytest.raises(RefereeError, match=cause):
        wrong_call.unpacked(zipped(tmp_path, *parts()))


def test_a_member_that_understates_its_size_is_not_unpacked(tmp_path):
    packed = bytearray((path := zipped(tmp_path, bytes(20_000_000))).read_bytes())
    struct.pack_into("<I", packed, packed.rindex(b"PK\x01\x02") + 24, 100)
    path.write_bytes(packed)
    tracemalloc.start()
    try:
        with pytest.raises(RefereeError, match="is damaged"):
            wrong_call.unpacked(path)
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()
