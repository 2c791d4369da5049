"""Films a script, with sound, and writes its true events beside the video."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np

from datasets.chance import Chance, Colour
from datasets.decks.deck import Deck
from datasets.decks.printed import BACK, JOKER
from datasets.play.script import HANDS, Hand, Script, Spell
from datasets.render import arms, camera, tables
from datasets.render.stage import Pose, Stage
from referee._arrays import Array, Image
from referee.rules.cards import DECK, Card, Player
from referee.vision.geometry import project

_SAMPLE_RATE = 48000
_SHUTTER_S = 1 / 90
_HEIGHT = 85  # of the camera, in centimetres


@dataclass(frozen=True)
class Shot:
    size: tuple[int, int] = (1280, 720)
    fps: int = 30
    tilt: float = 15  # degrees off vertical
    turn: float = 0  # at 0, A sits at the bottom of the picture; at -90, on the left
    harshness: float = 0.5
    sound: bool = True
    made_up_deck: bool = False  # otherwise, printed artwork that training never sees
    designs: tuple[str, ...] = ()  # as in `Faces`
    table: str | None = None  # as in `tables.draw`
    hands: tuple[float | Colour | None, ...] = (None, None)  # A's and B's, as in `arms.draw`
    joker: Card | None = None  # the card that a joker stands in for


def pictures(script: Script, shot: Shot, seed: int, start: float = 0) -> Iterator[Image]:
    chance = Chance(f"film {seed}")
    deck = Deck(seed, held_out=True, made_up=shot.made_up_deck, designs=shot.designs)
    faces = {card: JOKER if card == shot.joker else number for number, card in enumerate(DECK)}
    turn = np.radians(shot.turn)
    tall_cm = (abs(np.cos(turn)) * 50 + abs(np.sin(turn)) * 62) * np.cos(np.radians(shot.tilt)) ** 0.5
    view = camera.view(shot.size, min(shot.size[1] / tall_cm, shot.size[0] / 60), shot.tilt, shot.turn, _HEIGHT)
    shadow = (chance.uniform(-1, 1), chance.uniform(-1, 1), 0.3)
    bare = Stage(np.zeros((*shot.size[::-1], 3), np.uint8), view, shadow)
    bare.cover(tables.draw(chance, 1024, shot.table), 10, Pose(0, 0))
    lens = camera.Lens(chance, shot.size, shot.harshness)
    sprites = {p: [arms.draw(seed * 2 + n, curl, shot.hands[n]) for curl in (0.7, 0.05)] for n, p in enumerate(Player)}
    off_sprites = {player: [sprite[:, ::-1].copy() for sprite in pair] for player, pair in sprites.items()}
    laid, drawn = bare, list[tuple[Card, Spell]]()
    for t in np.arange(start, script.duration, 1 / shot.fps).tolist():
        cards = script.lying(t)
        resting = [(card, spell) for card, spell in cards if not spell.holder]
        if resting != drawn:
            laid, drawn = Stage(bare.picture.copy(), view, shadow), resting
            for card, spell in resting:
                laid.card(deck, faces[card] if spell.face_up else BACK, spell.pose)
        stage = Stage(laid.picture.copy(), view, shadow)
        for hand in lowest_first(script, t):
            key, before = script.hand(hand, t), script.hand(hand, t - _SHUTTER_S)
            dx, dy = np.diff(project(view, np.array([(before.x, before.y), (key.x, key.y)])), axis=0)[0]
            for card, spell in [(card, spell) for card, spell in cards if spell.holder == hand][-3:]:
                stage.card(deck, faces[card] if spell.face_up else BACK, spell.pose, blur=(dx, dy))
            angle = np.degrees(np.arctan2(key.x - hand.shoulder[0], hand.shoulder[1] - key.y))
            sprite = (off_sprites if hand.off else sprites)[hand.player][key.flat]
            stage.arm(sprite, Pose(key.x, key.y, angle), _HEIGHT / (_HEIGHT - key.lift), key.lift, (dx, dy))
        yield lens.develop(stage.picture)


def lowest_first(script: Script, t: float) -> list[Hand]:
    """Of two hands that race for a pile, the one that strikes later is on top all the way down."""

    def height(hand: Hand) -> tuple[float, float]:
        struck = max((key.t for key in script.hands[hand] if key.strike and key.t <= t + 0.15), default=0)
        return 0 if struck > t else script.hand(hand, t).lift, struck

    return sorted(HANDS, key=height)


def sound(script: Script, seed: int) -> Array:
    chance = Chance(f"sound {seed}")
    track = chance.normal(int((script.duration + 1) * _SAMPLE_RATE)) * 0.003
    fade = np.exp(-np.arange(_SAMPLE_RATE // 8) / (0.012 * _SAMPLE_RATE))
    for t, loudness in script.knocks:
        burst = np.convolve(chance.normal(len(fade)), np.ones(6) / 6, "same") * fade * loudness
        track[int(t * _SAMPLE_RATE) :][: len(burst)] += burst
    for _ in range(int(script.duration) * script.chatter):
        word = _syllable(chance)
        track[chance.randrange(len(track) - len(word)) :][: len(word)] += word
    return np.clip(track[: int(script.duration * _SAMPLE_RATE)], -1, 1)


def _syllable(chance: Chance) -> Array:
    """A voice, from a murmur to a shout."""
    t = np.arange(int(chance.uniform(0.12, 0.4) * _SAMPLE_RATE)) / _SAMPLE_RATE
    phase = 2 * np.pi * chance.uniform(100, 320) * (t + chance.uniform(-0.3, 0.3) * t**2)
    voice = np.sum([np.sin(n * phase) * chance.random() / n for n in range(1, 14)], axis=0)
    return np.asarray(voice * np.sin(np.pi * t / t[-1]).clip(0) ** 0.6 * chance.scale(0.02, 0.35))


def film(script: Script, shot: Shot, seed: int, path: Path, start: float = 0) -> None:
    """Writes `path` and, beside it, a `.jsonl` of true events. A `start` above 0 joins the game late."""
    with av.open(str(path), "w", options={"movflags": "faststart"}) as container:
        video = container.add_stream("h264", shot.fps, options={"crf": "25", "preset": "veryfast"})
        video.width, video.height = shot.size
        audio = container.add_stream("aac", _SAMPLE_RATE, layout="mono", bit_rate=64000) if shot.sound else None
        track, step = sound(script, seed)[int(start * _SAMPLE_RATE) :], _SAMPLE_RATE // shot.fps
        for number, picture in enumerate(pictures(script, shot, seed, start)):
            container.mux(video.encode(av.VideoFrame.from_ndarray(picture, format="bgr24")))
            if audio and len(samples := track[number * step :][:step]):
                chunk = av.AudioFrame.from_ndarray(samples[None], format="fltp", layout="mono")
                chunk.sample_rate, chunk.pts = _SAMPLE_RATE, number * step
                container.mux(audio.encode(chunk))
        container.mux(video.encode())
        if audio:
            container.mux(audio.encode())
    shifted = [
        event | {key: round(event[key] - start, 3) for key in ("t", "until") if key in event}
        for event in script.events
        if event["t"] >= start
    ]
    path.with_suffix(".jsonl").write_text("".join(json.dumps(event) + "\n" for event in shifted))
