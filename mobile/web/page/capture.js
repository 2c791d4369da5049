// The camera and the microphone, each stamped with its capture time in milliseconds on the page's clock.
import { audio } from "./audio.js";
import { openCamera } from "./opening.js";
import { relay } from "./relay.js";
/** @import { Lenses, Wanted } from "./opening.js" */

const READS_HERE = "MediaStreamTrackProcessor" in window;
const RETRY_MS = 1000;
const HELD_BACK = 6; // frames; a camera has few buffers to lend, and stalls when they are all out
const READ_STALLS_MS = 250; // after this long with no frame from the camera itself, those that are shown are used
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
  /** @type {Lenses} As they were when a camera last opened. */
  lenses = { names: [], open: null };
  #takers;
  #turn = 0; // rises at every start and stop, so that a camera which opens late is closed again
  /** @type {(() => void)[]} */
  #closers = [];
  #latest = 0; // when the last picture was taken
  #readAt = -Infinity;
  #mayFreeze = false;
  #isFrozen = false;

  /** @param {Takers} takers */
  constructor(takers) {
    this.#takers = takers;
    // Moving a video in the document can pause it, and so can a phone call.
    const resume = () => this.video.srcObject && !this.#isFrozen && this.video.play().catch(() => {});
    this.video.addEventListener("pause", resume);
    document.addEventListener("visibilitychange", resume);
  }

  /**
   * It works without the microphone if that is refused. A camera that is lost is asked for until it comes back.
   * @param {Wanted} wanted
   */
  async start(wanted, wasLost = false) {
    this.stop();
    const turn = this.#turn;
    let opened;
    try {
      opened = await openCamera(wanted);
    } catch (error) {
      if (turn !== this.#turn) return;
      if (wasLost) setTimeout(() => turn === this.#turn && this.start(wanted, true), RETRY_MS);
      return this.#takers.trouble(error instanceof Error ? error.name : "Error", wasLost);
    }
    const { stream, close, lenses } = opened;
    if (turn !== this.#turn) return close();
    this.#closers.push(close);
    this.lenses = lenses;
    this.#takers.trouble(null, false);
    for (const track of stream.getVideoTracks()) track.onended = () => turn === this.#turn && this.start(wanted, true);
    this.video.srcObject = stream;
    this.video.play().catch(() => {});
    if (READS_HERE) {
      this.#readHere(stream, turn).catch(() => {
        this.freeze(false);
        this.#watch(turn);
      });
    } else {
      this.#watch(turn);
      this.#readInWorker(stream, turn).catch(() => {});
    }
    this.#listen(stream, turn).catch(() => {});
  }

  stop() {
    this.#turn += 1;
    this.#latest = 0;
    this.#isFrozen = false;
    for (const close of this.#closers.splice(0)) close();
    this.video.srcObject = null;
  }

  /**
   * Stops showing the pictures, which goes on costing even when they do not change. Call it for each one that is offered.
   * The video plays on wherever the pictures are taken from it, or are turned to match it.
   * @param {boolean} isWanted
   */
  freeze(isWanted) {
    if (this.#isFrozen === (isWanted && this.#mayFreeze)) return;
    this.#isFrozen = !this.#isFrozen;
    if (this.#isFrozen) this.video.pause();
    else this.video.play().catch(() => {});
  }

  /**
   * @param {MediaStream} stream
   * @param {number} turn
   */
  async #readHere(stream, turn) {
    const [track] = stream.getVideoTracks();
    await this.#read(new MediaStreamTrackProcessor({ track, maxBufferSize: HELD_BACK }).readable, turn);
  }

  /**
   * @param {MediaStream} stream
   * @param {number} turn
   */
  async #readInWorker(stream, turn) {
    const { frames, stop } = relay(stream.getVideoTracks()[0], this.video, HELD_BACK);
    this.#closers.push(stop);
    await this.#read(frames, turn);
  }

  /**
   * Every frame, straight from the camera.
   * @param {ReadableStream<VideoFrame>} frames
   * @param {number} turn
   */
  async #read(frames, turn) {
    const [reader, clock] = [frames.getReader(), new Clock()];
    for (let frame; (frame = (await reader.read()).value); ) {
      const taking = turn === this.#turn && this.#offer(clock.onPage(frame.timestamp / 1000), frame);
      frame.close();
      await taking;
    }
  }

  /**
   * @param {number} ms
   * @param {VideoFrame} [frame] Without it, the picture that is showing.
   */
  #offer(ms, frame) {
    if (ms <= this.#latest || !this.video.videoWidth) return;
    if (frame) this.#readAt = performance.now();
    this.#mayFreeze = READS_HERE && frame?.displayWidth === this.video.videoWidth;
    return this.#takers.picture((this.#latest = ms), () => grab(this.video, frame));
  }

  /**
   * Only the frames that the page gets to show, so a busy page loses some, and one in Low Power Mode half.
   * @param {number} turn
   */
  #watch(turn) {
    const video = this.video;
    /** @type {(now: number, frame?: VideoFrameCallbackMetadata) => void} */
    const next = (now, frame) => {
      if (turn !== this.#turn) return;
      if (video.requestVideoFrameCallback) video.requestVideoFrameCallback(next);
      else requestAnimationFrame(next);
      if (performance.now() > this.#readAt + READ_STALLS_MS) this.#offer(frame?.captureTime ?? now);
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

/**
 * A VideoFrame is handed on as it is, where a bitmap is first converted on the page's own thread.
 * @param {HTMLVideoElement} video
 * @param {VideoFrame} [taken] Without it, the picture that is showing.
 * @returns {Promise<VideoFrame | ImageBitmap>}
 */
async function grab(video, taken) {
  try {
    const frame = taken?.clone() ?? new VideoFrame(video);
    // Safari's, made from the video, lies as the sensor does. Its size would show a quarter turn, but not a half.
    const isUpright = (taken || "rotation" in frame) && frame.displayWidth === video.videoWidth;
    if (isUpright) return frame;
    frame.close();
  } catch {
    // This browser has no VideoFrame.
  }
  return createImageBitmap(video);
}
