// The camera and the microphone, each stamped with its capture time in milliseconds on the page's clock.
import { audio } from "./audio.js";

const RAW_SOUND = { echoCancellation: false, noiseSuppression: false, autoGainControl: false, channelCount: 1 };
const RETRY_MS = 1000;
const HELD_BACK = 6; // frames; a camera has few buffers to lend, and stalls when they are all out
const SOUND_STALLS_MS = 400; // its clock stops while the page is not allowed to listen

/** @typedef {() => Promise<VideoFrame | ImageBitmap>} Grab What it gives is transferred to a worker, and closed there. */

/**
 * @typedef {object} Takers
 * @property {(ms: number, grab: Grab) => unknown} picture To keep it, call `grab` at once. Where the browser can hold the
 *   next ones back, they wait for any promise that this returns.
 * @property {(ms: number, samples: Int16Array<ArrayBuffer>) => void} sound 20 ms at 16 kHz, which began at that time.
 * @property {(error: string | null, willRetry: boolean) => void} trouble The error's name, for `wire.camera_trouble`, or
 *   null once it works.
 */

/** From a device's clock to the page's. Whatever arrived quickest shows the difference best. */
class Clock {
  #offset = Infinity;
  #stallsMs;

  /** @param {number} stallsMs Anything later than this means that the device's clock has stood still. */
  constructor(stallsMs = Infinity) {
    this.#stallsMs = stallsMs;
  }

  /** @param {number} ms Of something that has just arrived. */
  onPage(ms) {
    const arrived = performance.now() - ms;
    // Small changes are ignored, since they would shift one hand's landing against the other's.
    if (arrived < this.#offset - 15 || arrived > this.#offset + this.#stallsMs) this.#offset = arrived;
    return ms + this.#offset;
  }
}

export class Capture {
  video = Object.assign(document.createElement("video"), { muted: true, playsInline: true, autoplay: true });
  #takers;
  #turn = 0; // rises at every start and stop, so that a camera which opens late is closed again
  /** @type {(() => void)[]} */
  #closers = [];

  /** @param {Takers} takers */
  constructor(takers) {
    this.#takers = takers;
    // Moving a video in the document can pause it, and so can a phone call.
    const resume = () => this.video.srcObject && this.video.play().catch(() => {});
    this.video.addEventListener("pause", resume);
    document.addEventListener("visibilitychange", resume);
  }

  /**
   * It works without the microphone if that is refused. A camera that is lost is asked for until it comes back.
   * @param {{rear: boolean, microphone: boolean, fps?: number}} wanted
   */
  async start(wanted, wasLost = false) {
    this.stop();
    const turn = this.#turn;
    let stream;
    try {
      stream = await open(wanted);
    } catch (error) {
      if (turn !== this.#turn) return;
      if (wasLost) setTimeout(() => turn === this.#turn && this.start(wanted, true), RETRY_MS);
      return this.#takers.trouble(error instanceof Error ? error.name : "Error", wasLost);
    }
    const close = () => stream.getTracks().forEach((track) => track.stop());
    if (turn !== this.#turn) return close();
    this.#closers.push(close);
    this.#takers.trouble(null, false);
    for (const track of stream.getVideoTracks()) track.onended = () => turn === this.#turn && this.start(wanted, true);
    this.video.srcObject = stream;
    this.video.play().catch(() => {});
    this.#read(stream, turn).catch(() => this.#watch(turn));
    this.#listen(stream, turn).catch(() => {});
  }

  stop() {
    this.#turn += 1;
    for (const close of this.#closers.splice(0)) close();
    this.video.srcObject = null;
  }

  /**
   * Every frame, straight from the camera. It fails where the browser cannot do that.
   * @param {MediaStream} stream
   * @param {number} turn
   */
  async #read(stream, turn) {
    const [track] = stream.getVideoTracks();
    const frames = new MediaStreamTrackProcessor({ track, maxBufferSize: HELD_BACK }).readable.getReader();
    const clock = new Clock();
    let latest = 0;
    for (let frame; (frame = (await frames.read()).value); ) {
      const [taken, ms] = [frame, clock.onPage(frame.timestamp / 1000)];
      const isNew = turn === this.#turn && ms > latest && this.video.videoWidth;
      const taking = isNew && this.#takers.picture((latest = ms), () => grab(this.video, taken));
      frame.close();
      await taking;
    }
  }

  /**
   * Only the frames that the page gets to show, so a busy page loses some.
   * @param {number} turn
   */
  #watch(turn) {
    const video = this.video;
    let latest = 0;
    /** @type {(now: number, frame?: VideoFrameCallbackMetadata) => void} */
    const next = (now, frame) => {
      if (turn !== this.#turn) return;
      if (video.requestVideoFrameCallback) video.requestVideoFrameCallback(next);
      else requestAnimationFrame(next);
      const ms = frame?.captureTime ?? now;
      if (ms > latest && video.videoWidth) this.#takers.picture((latest = ms), () => grab(video));
    };
    next(0);
  }

  /**
   * @param {MediaStream} stream
   * @param {number} turn
   */
  async #listen(stream, turn) {
    if (!stream.getAudioTracks().length) return;
    audio.resume(); // a page that is capturing may do so with no tap
    await audio.audioWorklet.addModule(new URL("ear.js", import.meta.url));
    if (turn !== this.#turn) return;
    const ear = new AudioWorkletNode(audio, "ear", { numberOfOutputs: 0 });
    const clock = new Clock(SOUND_STALLS_MS);
    let latest = 0;
    ear.port.onmessage = ({ data }) => {
      const ms = clock.onPage(data.endedMs) - (data.endedMs - data.beganMs);
      if (ms > latest && turn === this.#turn) this.#takers.sound((latest = ms), data.samples);
    };
    const source = audio.createMediaStreamSource(stream);
    source.connect(ear);
    this.#closers.push(() => {
      source.disconnect();
      ear.port.postMessage("stop");
    });
  }
}

/** @param {{rear: boolean, microphone: boolean, fps?: number}} wanted */
async function open({ rear, microphone, fps = 60 }) {
  const devices = navigator.mediaDevices;
  if (!devices) throw new DOMException("", "SecurityError");
  const size = { width: { ideal: 1280 }, height: { ideal: 720 } };
  // Given a `max`, Chromium drops any frame that seems to come early.
  const video = { facingMode: rear ? "environment" : "user", ...size, frameRate: { ideal: fps } };
  const silently = () => devices.getUserMedia({ video });
  return microphone ? devices.getUserMedia({ video, audio: RAW_SOUND }).catch(silently) : silently();
}

/**
 * A VideoFrame is handed on as it is, where a bitmap is first converted on the page's own thread.
 * @param {HTMLVideoElement} video
 * @param {VideoFrame} [taken] Without it, the picture that is showing.
 * @returns {Promise<VideoFrame | ImageBitmap>}
 */
async function grab(video, taken) {
  try {
    const frame = taken?.clone() ?? new VideoFrame(video);
    if (frame.displayWidth === video.videoWidth) return frame;
    frame.close(); // it lies as the sensor does, and might be drawn squashed
  } catch {
    // This browser has no VideoFrame.
  }
  return createImageBitmap(video);
}
