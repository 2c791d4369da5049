// Paints a result card and films a reel, since Python in a browser can encode neither.
/** @import { Media } from "./media.js" */
/** @import { Drawing, Shot } from "./views.js" */
import { audio } from "./audio.js";
import { Frames } from "./frames.js";
import { PALETTE } from "./kit.js";
import { fontsLoaded, paint, paintFrame, stillsIn } from "./paint.js";
import { indexAt, pause } from "./time.js";

// H.264 in MP4 plays in every chat app, so it comes first.
const FORMATS = ["video/mp4;codecs=avc1.42E01F,mp4a.40.2", "video/mp4;codecs=avc1", "video/webm;codecs=vp8,opus", "video/mp4", "video/webm"];
const BITS_A_SECOND = 3_000_000;
const FRAME_MS = 1000 / 30;
const AHEAD = 12;

/**
 * @param {Drawing} drawing
 * @param {Media} media
 * @returns {Promise<Blob>} A PNG.
 */
export async function paintPicture(drawing, media) {
  const pen = newPen(drawing);
  const stills = await loadStills([drawing], media);
  paint(pen, drawing, stills.get);
  stills.close();
  return new Promise((done, fail) => pen.canvas.toBlob((png) => (png ? done(png) : fail(new Error("This browser could not make the picture.")))));
}

/**
 * It takes as long as the reel lasts.
 * @param {Shot[]} reel
 * @param {Media} media
 * @param {(part: number) => void} progress
 * @param {AbortSignal} signal
 */
export async function filmReel(reel, media, progress, signal) {
  const mimeType = FORMATS.find((format) => window.MediaRecorder?.isTypeSupported(format));
  if (!mimeType || !reel[0]) throw new Error("This browser cannot make videos.");
  const pen = newPen(reel[0].over);
  const stills = await loadStills(reel.map((shot) => shot.over), media);
  const stream = pen.canvas.captureStream();
  const soundTrack = await openSoundTrack(stream);
  const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: BITS_A_SECOND });
  /** @type {Blob[]} */
  const pieces = [];
  recorder.ondataavailable = ({ data }) => pieces.push(data);
  const stopped = new Promise((done) => (recorder.onstop = done));
  const length = reel.reduce((sum, shot) => sum + shot.seconds, 0);
  let filmed = 0;
  try {
    for (const shot of reel) {
      const take = await prepare(shot, media, signal);
      try {
        take.paint(pen, 0, stills.get);
        if (recorder.state === "inactive") recorder.start();
        else recorder.resume();
        if (take.sound) soundTrack?.play(take.sound, shot.sound_from ?? 0, shot.seconds);
        for (let began = performance.now(), t = 0; t < shot.seconds; t = (performance.now() - began) / 1000) {
          signal.throwIfAborted();
          take.paint(pen, t, stills.get);
          progress((filmed + t) / length);
          await pause(FRAME_MS - ((performance.now() - began) % FRAME_MS));
        }
        recorder.pause(); // while the next shot is fetched
      } finally {
        take.close();
      }
      filmed += shot.seconds;
    }
  } finally {
    if (recorder.state !== "inactive") recorder.stop();
    stills.close();
    soundTrack?.close();
    for (const track of stream.getTracks()) track.stop();
  }
  await stopped;
  return new Blob(pieces, { type: mimeType.split(";")[0] });
}

/**
 * Fetches the shot's sound and its first frames.
 * @param {Shot} shot
 * @param {Media} media
 * @param {AbortSignal} signal
 */
async function prepare({ clip, frames: shown, crop, area, over, sound_from }, media, signal) {
  /** @type {unknown} */
  let failure;
  const frames = new Frames(media, () => {}, (error) => (failure = error));
  const [times, numbers] = [shown.map(([t]) => t), clip ? shown.map(([, n]) => n) : []];
  const key = clip ?? "";
  const from = (/** @type {number} */ index) => frames.want(numbers.slice(index, index + AHEAD).map((n) => [key, n]));
  from(0);
  const sound = clip && sound_from !== null ? await media.sound(clip).catch(() => null) : null;
  while (!failure && !signal.aborted && numbers.slice(0, AHEAD).some((n) => !frames.get(key, n))) await pause(20);
  return {
    sound,
    close: () => frames.want([]),
    /** @type {(pen: CanvasRenderingContext2D, t: number, stills: import("./paint.js").Pictures) => void} */
    paint(pen, t, stills) {
      if (failure) throw failure;
      const index = indexAt(times, t);
      const picture = frames.nearest(key, numbers[index] ?? 0)?.picture;
      pen.fillStyle = PALETTE.NIGHT;
      pen.fillRect(0, 0, over.width, over.height);
      if (picture) paintFrame(pen, picture, crop, area ?? [0, 0, over.width, over.height]);
      paint(pen, over, stills, t);
      from(index);
    },
  };
}

/**
 * Null if the browser allows no sound yet. A track that gave none would hold the recorder up.
 * @param {MediaStream} stream
 */
async function openSoundTrack(stream) {
  await Promise.race([audio.resume(), pause(300)]);
  if (audio.state !== "running") return null;
  const track = audio.createMediaStreamDestination();
  const silence = new ConstantSourceNode(audio, { offset: 0 });
  silence.connect(track);
  silence.start();
  for (const one of track.stream.getAudioTracks()) stream.addTrack(one);
  return {
    /** @type {(buffer: AudioBuffer, from: number, seconds: number) => void} */
    play(buffer, from, seconds) {
      const source = new AudioBufferSourceNode(audio, { buffer });
      source.connect(track);
      source.start(0, Math.max(from, 0), seconds);
    },
    close: () => silence.stop(),
  };
}

/** @param {Drawing} drawing */
function newPen({ width, height }) {
  const pen = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
  if (!pen) throw new Error("This browser could not make the picture.");
  return pen;
}

/**
 * @param {Drawing[]} drawings
 * @param {Media} media
 */
async function loadStills(drawings, media) {
  await fontsLoaded;
  /** @type {Map<string, ImageBitmap>} */
  const loaded = new Map();
  for (const place of drawings.flatMap(stillsIn)) {
    if (!loaded.has(place.join("/"))) loaded.set(place.join("/"), await media.frame(...place));
  }
  return {
    /** @type {import("./paint.js").Pictures} */
    get: (clip, frame) => loaded.get(`${clip}/${frame}`),
    close: () => loaded.forEach((picture) => picture.close()),
  };
}
