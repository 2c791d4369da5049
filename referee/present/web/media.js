// The frames, marks and sound of replays, and files, by the paths of `Wire.media`.
/** @import { Shape } from "./views.js" */
import { audio } from "./audio.js";

/**
 * Each rejects with an Error whose message may be shown.
 * @typedef {object} Media
 * @property {(key: string, n: number) => Promise<ImageBitmap>} frame At the size it was filmed. The caller closes it.
 * @property {(key: string, n: number, zoomed: boolean) => Promise<{shapes: Shape[]}>} marks In the frame's pixels.
 * @property {(key: string, n: number, rate: number, until: AbortSignal) => Promise<HTMLVideoElement | null>} play
 *   Runs a clip's video from that frame, for the caller to show. Null for a clip of stills.
 * @property {(key: string) => Promise<AudioBuffer>} sound
 * @property {(key: string) => Promise<Blob>} file
 */

const MOST_KEPT = 300; // answers: about 10 MB of frames and marks, so that scrubbing back and forth asks for none twice
const MOST_TRIES = 50;

/**
 * @param {(path: string) => Promise<Blob>} get The answer of `Wire.media`.
 * @returns {Media}
 */
export function mediaFrom(get) {
  /** @type {Map<string, Promise<Blob>>} */
  const kept = new Map();
  /** @param {string} path */
  const recall = (path) => {
    const answer = kept.get(path) ?? get(path);
    kept.delete(path);
    kept.set(path, answer);
    answer.catch(() => kept.delete(path));
    for (const oldest of kept.keys()) if (kept.size > MOST_KEPT) kept.delete(oldest);
    return answer;
  };
  const parsed = async (/** @type {string} */ path) => JSON.parse(await (await recall(path)).text());
  const videos = new Videos(get);
  return {
    async frame(key, n) {
      const { size, video_times: times } = await parsed(`about/${key}`);
      const sized = { resizeWidth: size[0], resizeHeight: size[1] };
      return times.length ? videos.frame(key, times, n, sized) : createImageBitmap(await recall(`frame/${key}/${n}`), sized);
    },
    marks: (key, n, zoomed) => parsed(`${zoomed ? "zoomed-" : ""}marks/${key}/${n}`),
    async play(key, n, rate, until) {
      const { video_times: times } = await parsed(`about/${key}`);
      return times.length ? videos.play(key, times[n], rate, until) : null;
    },
    sound: async (key) => audio.decodeAudioData(await (await get(`sound/${key}`)).arrayBuffer()),
    file: (key) => get(`file/${key}`),
  };
}

/** For a clip that is kept as video, where there is no Python that can decode it. */
class Videos {
  #get;
  #video = Object.assign(document.createElement("video"), { muted: true, playsInline: true, preload: "auto" });
  #key = "";
  /** @type {Promise<unknown>} */
  #latest = Promise.resolve();

  /** @param {(path: string) => Promise<Blob>} get */
  constructor(get) {
    this.#get = get;
  }

  /**
   * @param {string} key
   * @param {number[]} times Where to seek for each frame: between its start and the next one's.
   * @param {number} n
   * @param {ImageBitmapOptions} sized
   */
  frame(key, times, n, sized) {
    const t = times[n] ?? 0;
    const before = times[n - 1] ?? 2 * t - (times[n + 1] ?? Infinity);
    return this.#inTurn(async () => {
      // While it plays, the frame is no longer wanted. Chromium can report a seek before it shows the new frame.
      if (this.#video.paused) await this.#seek(key, t);
      for (let tries = 0; tries < MOST_TRIES && this.#video.paused && !this.#shows(before, t); tries++) {
        await new Promise((later) => setTimeout(later, 10));
      }
      return createImageBitmap(this.#video, sized);
    });
  }

  /**
   * Seeking to each frame would be too slow, since it decodes all those since the last key frame.
   * @type {(key: string, t: number, rate: number, until: AbortSignal) => Promise<HTMLVideoElement>}
   */
  play(key, t, rate, until) {
    until.addEventListener("abort", () => this.#video.pause());
    return this.#inTurn(async () => {
      await this.#seek(key, t);
      this.#video.playbackRate = rate;
      if (!until.aborted) await this.#video.play();
      return this.#video;
    });
  }

  /** @type {<T>(work: () => Promise<T>) => Promise<T>} */
  #inTurn(work) {
    const done = this.#latest.then(work);
    this.#latest = done.catch(() => {});
    return done;
  }

  /** @type {(key: string, t: number) => Promise<void>} */
  async #seek(key, t) {
    const video = this.#video;
    if (key !== this.#key) {
      this.#key = "";
      URL.revokeObjectURL(video.src);
      video.src = URL.createObjectURL(new Blob([await this.#get(`video/${key}`)], { type: "video/mp4" }));
      video.load();
      await this.#until("loadedmetadata");
      this.#key = key;
    }
    video.currentTime = t;
    await this.#until("seeked");
  }

  /** @type {(after: number, until: number) => boolean} */
  #shows(after, until) {
    if (!("VideoFrame" in globalThis)) return true;
    try {
      const frame = new VideoFrame(this.#video);
      const t = frame.timestamp / 1e6;
      frame.close();
      return after < t && t <= until + 0.001;
    } catch {
      return false; // it has no frame yet
    }
  }

  /** @param {string} event */
  #until(event) {
    return new Promise((done, fail) => {
      this.#video.addEventListener(event, done, { once: true });
      this.#video.onerror = () => fail(new Error("This browser cannot play H.264 video. Open the replay in another."));
    });
  }
}
