// A few seconds of the camera and the microphone, as numbers. No picture or sound is kept.
import { audio } from "../audio.js";
import { Capture } from "../capture.js";
import { rearLenses } from "../lenses.js";
import { pause } from "../time.js";
import { within } from "../timing.js";

const ALLOWED_MS = 45_000; // to answer the browser's question
const FIRST_PICTURE_MS = 8000;
const SETTLES_MS = 1500; // the exposure, and with it the frame rate
const LASTS_MS = 5000;

/**
 * @typedef {object} Seen
 * @property {boolean} isShared The app had the camera open already.
 * @property {[number, number]} size
 * @property {MediaTrackSettings} settings
 * @property {{place: number, count: number, label: string}} lens Its place among the rear ones, best first, or -1.
 * @property {string[] | undefined} focusModes
 * @property {number} brightness The mean grey level.
 * @property {number} fps
 * @property {number} longestGapMs
 * @property {{settings: MediaTrackSettings, levels: number[]} | null} sound Each piece's RMS, as a part of full scale.
 * @typedef {{error: string} | Seen} Sample
 */

/**
 * @typedef {object} Takers
 * @property {(ms: number, frames?: number) => void} picture With how many have come since the last.
 * @property {(level: number) => void} sound
 */

/**
 * Asking for the camera a second time can stop the first on an iPhone, and a match may be watching that.
 * @param {HTMLElement} picture The link's.
 */
export const videoInUse = (picture) => [...picture.querySelectorAll("video")].find((video) => streamOf(video)?.active);

/**
 * @param {HTMLVideoElement | undefined} apps The video of the camera that the app has open.
 * @param {boolean} rear Which to open if it has none.
 * @param {HTMLElement} preview
 * @param {AbortSignal} signal
 * @returns {Promise<Sample>}
 */
export async function sample(apps, rear, preview, signal) {
  const done = new AbortController();
  const until = done.signal;
  signal.addEventListener("abort", () => done.abort());
  /** @type {{pictures: {ms: number, frames: number}[], levels: number[]}} */
  const taken = { pictures: [], levels: [] };
  /** @type {Takers} */
  const takers = { picture: (ms, frames = 1) => taken.pictures.push({ ms, frames }), sound: (level) => taken.levels.push(level) };
  try {
    const video = apps ? share(apps, takers, until) : await within(ALLOWED_MS, open(rear, preview, takers, until));
    for (let waited = 0; !taken.pictures.length && waited < FIRST_PICTURE_MS && !until.aborted; waited += 100) await pause(100);
    await pause(SETTLES_MS);
    [taken.pictures, taken.levels] = [[], []];
    const began = performance.now();
    await pause(LASTS_MS);
    const stream = streamOf(video);
    if (!stream || !taken.pictures.length) return { error: "NoPicture" };
    const [[track], [microphone]] = [stream.getVideoTracks(), stream.getAudioTracks()];
    const { pictures, levels } = taken;
    const lenses = await rearLenses();
    return {
      isShared: Boolean(apps),
      size: [video.videoWidth, video.videoHeight],
      settings: track.getSettings(),
      lens: { place: lenses.findIndex(({ label }) => label === track.label), count: lenses.length, label: track.label },
      focusModes: /** @type {{focusMode?: string[]} | undefined} */ (track.getCapabilities?.())?.focusMode,
      brightness: brightnessOf(video),
      fps: (1000 * pictures.reduce((sum, { frames }) => sum + frames, 0)) / (performance.now() - began),
      longestGapMs: Math.max(0, ...pictures.slice(1).map(({ ms, frames }, n) => (ms - pictures[n].ms) / frames)),
      sound: microphone ? { settings: microphone.getSettings(), levels } : null,
    };
  } catch (error) {
    if (error instanceof DOMException) return { error: error.name };
    throw error;
  } finally {
    done.abort();
  }
}

/** @param {HTMLVideoElement} video */
const streamOf = (video) => (video.srcObject instanceof MediaStream ? video.srcObject : null);

/** @param {Int16Array | Float32Array} samples */
const rms = (samples) => Math.hypot(...samples) / Math.sqrt(samples.length);

/**
 * Just as a match would open it.
 * @param {boolean} rear
 * @param {HTMLElement} preview
 * @param {Takers} takers
 * @param {AbortSignal} until
 * @returns {Promise<HTMLVideoElement>}
 */
function open(rear, preview, takers, until) {
  return new Promise((resolve, reject) => {
    const capture = new Capture({
      picture: (ms) => takers.picture(ms),
      sound: (_, samples) => takers.sound(rms(samples) / 32768),
      trouble: (error) => {
        if (error) return reject(new DOMException("", error));
        preview.replaceChildren(capture.video);
        resolve(capture.video);
      },
    });
    until.addEventListener("abort", () => {
      capture.stop();
      capture.video.remove();
    });
    capture.start({ rear, microphone: true, fps: 30 });
  });
}

/**
 * Counts what the app's own video is given, and leaves its camera alone.
 * @param {HTMLVideoElement} video
 * @param {Takers} takers
 * @param {AbortSignal} until
 */
function share(video, takers, until) {
  const stream = /** @type {MediaStream} */ (video.srcObject);
  // The page may be too busy to be told of each frame, so they are counted from a running total.
  let [shown, counted] = [0, 0];
  const next = () => video.requestVideoFrameCallback?.((_, { presentedFrames }) => ((shown = presentedFrames), until.aborted || next()));
  next();
  const analyser = new AnalyserNode(audio, { fftSize: 1024 });
  const source = stream.getAudioTracks().length ? audio.createMediaStreamSource(stream) : null;
  source?.connect(analyser);
  const samples = new Float32Array(analyser.fftSize);
  const timer = setInterval(() => {
    const total = shown || video.getVideoPlaybackQuality().totalVideoFrames;
    if (counted && total > counted) takers.picture(performance.now(), total - counted);
    counted = total;
    analyser.getFloatTimeDomainData(samples);
    takers.sound(rms(samples));
  }, 20);
  until.addEventListener("abort", () => {
    clearInterval(timer);
    source?.disconnect();
  });
  return video;
}

/** @param {HTMLVideoElement} video */
function brightnessOf(video) {
  const side = 32;
  const pen = Object.assign(document.createElement("canvas"), { width: side, height: side }).getContext("2d");
  if (!pen) throw new Error("There is no memory for a canvas");
  pen.drawImage(video, 0, 0, side, side);
  return pen.getImageData(0, 0, side, side).data.reduce((sum, level, n) => sum + (n % 4 < 3 ? level : 0), 0) / (3 * side * side);
}
