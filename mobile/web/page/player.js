// Plays one clip: scrub, step, slow motion, zoom and the photo finish.
/** @import { Front } from "./front.js" */
/** @import * as views from "./views.js" */
import { audio } from "./audio.js";
import { Icon } from "./controls.js";
import { Canvas, Pane, useCanvas } from "./drawing.js";
import { Frames } from "./frames.js";
import { useView } from "./front.js";
import { paint, paintFrame } from "./paint.js";
import { h, useEffect, useLayoutEffect, useMemo, useRef, useState } from "./preact.js";
import { indexAt } from "./time.js";

const AHEAD = 8; // frames that are fetched before they are due
const RESTS_AFTER_MS = 150;

/** @param {{clip: views.Clip}} props */
export function Player({ clip }) {
  const { front, send } = useView();
  const { times, labels, speeds, finish } = clip;
  const [first, last] = [times[0] ?? 0, times.at(-1) ?? 0];
  const [frame, setFrame] = useState(clip.key_frame);
  const [isPlaying, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(0);
  const [isZoomed, setZoomed] = useState(false);
  const [showsFinish, setShowsFinish] = useState(false);
  const isUntouched = useRef(true); // it opens at the call, but the first Play should show what led to it
  const [speedName, rate] = speeds[speed] ?? ["", 1];
  const t = times[frame] ?? first;
  const sound = useSound(front, clip);
  const isMuted = front.speaker.isMuted;

  useEffect(() => {
    if (!isPlaying) return;
    const began = performance.now();
    const stopSound = sound && !isMuted ? playSound(front, sound, t - first, rate) : null;
    let request = requestAnimationFrame(function advance() {
      const now = t + ((performance.now() - began) / 1000) * rate;
      setFrame(indexAt(times, now));
      if (now < last) request = requestAnimationFrame(advance);
      else setPlaying(false);
    });
    return () => {
      cancelAnimationFrame(request);
      stopSound?.();
    };
  }, [isPlaying, rate, sound, isMuted]);

  useEffect(() => {
    const timer = setTimeout(() => !isPlaying && clip.paused && !front.trouble.value && send(clip.paused, t), RESTS_AFTER_MS);
    return () => clearTimeout(timer);
  }, [isPlaying, t, Boolean(clip.paused)]);

  /** @param {number} to */
  const goTo = (to) => {
    isUntouched.current = false;
    setFrame(Math.min(Math.max(to, 0), times.length - 1));
    setPlaying(false);
    setShowsFinish(false);
  };
  const playOrPause = () => {
    goTo(isPlaying || (t < last && !isUntouched.current) ? frame : 0);
    setPlaying(!isPlaying);
  };
  const zoom = () => {
    setZoomed(!isZoomed);
    setShowsFinish(false);
  };
  const flip = () => {
    setShowsFinish(!showsFinish);
    setPlaying(false);
  };
  const part = (/** @type {number} */ time) => Math.min(Math.max((time - first) / (last - first || 1), 0), 1);
  const [width, height] = showsFinish && finish ? [finish.width, finish.height] : clip.size;
  return h(
    "div",
    { class: "player" },
    h(
      Pane,
      { ratio: width / height },
      showsFinish && finish ? h(Canvas, { drawing: finish }) : h(Film, { clip, frame, isZoomed, isPlaying, onTap: playOrPause }),
    ),
    h(
      "div",
      { class: "scrubber", style: { "--call": part(clip.call_t), "--played": part(t) } },
      h("input", {
        type: "range",
        max: times.length - 1,
        value: frame,
        "aria-label": labels.video,
        "aria-valuetext": t.toFixed(2),
        onInput: (/** @type {Event} */ { target }) => target instanceof HTMLInputElement && goTo(target.valueAsNumber),
      }),
    ),
    h(
      "div",
      { class: "tools" },
      tool(labels.earlier, "left", () => goTo(frame - 1)),
      tool(isPlaying ? labels.pause : labels.play, isPlaying ? "pause" : "play", playOrPause, "primary"),
      tool(labels.later, "right", () => goTo(frame + 1)),
      tool(speedName, "slow", () => setSpeed((speed + 1) % speeds.length), speed ? "chosen" : "plain"),
      tool(isZoomed ? labels.unzoom : labels.zoom, "zoom", zoom, isZoomed ? "chosen" : "plain"),
      finish && tool(showsFinish ? labels.video : labels.finish, "photo_finish", flip, showsFinish ? "chosen" : "plain"),
    ),
  );
}

/**
 * @param {string | undefined} label
 * @param {string} icon
 * @param {() => void} onClick
 * @param {views.Look} look
 */
function tool(label, icon, onClick, look = "plain") {
  return h("button", { class: "button", "data-look": look, onClick }, h(Icon, { name: icon }), h("span", null, label));
}

/** @param {{clip: views.Clip, frame: number, isZoomed: boolean, isPlaying: boolean, onTap: () => void}} props */
function Film({ clip, frame, isZoomed, isPlaying, onTap }) {
  const { front } = useView();
  const [, drawAgain] = useState({});
  const [failure, setFailure] = useState("");
  const hasFailed = (/** @type {unknown} */ error) => setFailure(error instanceof Error ? error.message : String(error));
  const frames = useMemo(
    () => new Frames(front.link.media, () => drawAgain({}), hasFailed, isZoomed ? "zoomed" : "whole"),
    [front, clip.key, isZoomed],
  );
  useLayoutEffect(() => {
    const near = isPlaying ? Array.from({ length: AHEAD }, (_, n) => frame + n) : [frame, frame + 1, frame - 1];
    frames.want(near.filter((n) => n >= 0 && n < clip.times.length).map((n) => [clip.key, n]));
    setFailure("");
  }, [frames, frame, isPlaying]);
  useEffect(() => () => frames.want([]), [frames]);
  const { canvas } = useCanvas((pen) => {
    const shown = frames.nearest(clip.key, frame);
    if (!shown) return false;
    const [left, top, width, height] = isZoomed ? clip.zoom : [0, 0, ...clip.size];
    const [across, down] = [pen.canvas.width / width, pen.canvas.height / height];
    pen.transform(across, 0, 0, down, -left * across, -top * down);
    paintFrame(pen, shown.picture, null, [0, 0, ...clip.size]);
    if (shown.marks) paint(pen, shown.marks, () => undefined);
    return false;
  });
  const isLoading = !frames.get(clip.key, frame) && !(isPlaying && frames.nearest(clip.key, frame));
  return h(
    "div",
    { class: "film", onClick: onTap, "aria-busy": isLoading },
    h("canvas", { ref: canvas }),
    isLoading && h("p", { class: "loading", role: "status" }, !failure && h("i", { class: "spinner" }), failure || clip.labels.loading),
  );
}

/**
 * @param {Front} front
 * @param {views.Clip} clip
 */
function useSound(front, clip) {
  const [sound, setSound] = useState(/** @type {AudioBuffer | null} */ (null));
  const key = useRef(clip.key); // the evidence view has another key, and the same sound
  useEffect(() => {
    if (!clip.has_sound) return;
    front.link.media
      .sound(key.current)
      .then((wav) => audio.decodeAudioData(wav))
      .then(setSound, () => {}); // it plays without
  }, [front, clip.has_sound]);
  return sound;
}

/**
 * @param {Front} front
 * @param {AudioBuffer} buffer
 * @param {number} from
 * @param {number} playbackRate
 * @returns {() => void} Stops it.
 */
function playSound(front, buffer, from, playbackRate) {
  const source = new AudioBufferSourceNode(audio, { buffer, playbackRate });
  source.connect(audio.destination);
  source.start(0, from);
  const ended = front.speaker.sounding(); // a replayed slap must not be taken for a new one
  return () => {
    source.stop();
    ended();
  };
}
