// The frames, marks and sound of replays, and files, by the paths of `Wire.media`.
/** @import { Media } from "./link.js" */

const MOST_KEPT = 300; // answers: about 10 MB of frames and marks, so that scrubbing back and forth asks for none twice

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
      return times.length ? videos.frame(key, times[n], sized) : createImageBitmap(await recall(`frame/${key}/${n}`), sized);
    },
    marks: (key, n, zoomed) => parsed(`${zoomed ? "zoomed-" : ""}marks/${key}/${n}`),
    sound: async (key) => (await get(`sound/${key}`)).arrayBuffer(),
    file: (key) => get(`file/${key}`),
  };
}

/** For a clip that a computer kept as video, which Python in a browser cannot decode. */
class Videos {
  #get;
  #video = Object.assign(document.createElement("video"), { muted: true, playsInline: true, preload: "auto" });
  #key = "";
  /** @type {Promise<unknown>} */
  #inTurn = Promise.resolve();

  /** @param {(path: string) => Promise<Blob>} get */
  constructor(get) {
    this.#get = get;
  }

  /**
   * @param {string} key
   * @param {number} t
   * @param {ImageBitmapOptions} sized
   */
  frame(key, t, sized) {
    const video = this.#video;
    const picture = this.#inTurn.then(async () => {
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
      return createImageBitmap(video, sized);
    });
    this.#inTurn = picture.catch(() => {});
    return picture;
  }

  /** @param {string} event */
  #until(event) {
    return new Promise((done, fail) => {
      this.#video.addEventListener(event, done, { once: true });
      this.#video.onerror = () => fail(new Error("This browser cannot play that replay."));
    });
  }
}
