// Keeps the few frames of replays that are showing or about to, decoded.
/** @import { Media } from "./media.js" */
/** @import { Shape } from "./views.js" */

const MOST_ON_THE_WAY = 3;

/** @typedef {[clip: string, frame: number]} Place */
/** @typedef {{picture: ImageBitmap, marks: {shapes: Shape[]} | null}} Loaded */

export class Frames {
  #media;
  #arrived;
  #failed;
  #marks;
  /** @type {Map<string, Place>} */
  #wanted = new Map();
  /** @type {Map<string, Loaded | null>} Null for one that could not be had. */
  #loaded = new Map();
  /** @type {Set<string>} */
  #onTheWay = new Set();
  /** @type {Loaded | null} The last to come. It is kept even if it came too late, for a slow link to show something. */
  #late = null;

  /**
   * @param {Media} media
   * @param {() => void} arrived
   * @param {(error: unknown) => void} failed
   * @param {"whole" | "zoomed" | null} marks Which are to be fetched with each frame.
   */
  constructor(media, arrived, failed, marks = null) {
    this.#media = media;
    this.#arrived = arrived;
    this.#failed = failed;
    this.#marks = marks;
  }

  /**
   * All others are let go.
   * @param {Place[]} places The most urgent first.
   */
  want(places) {
    this.#wanted = new Map(places.map((place) => [place.join("/"), place]));
    for (const [name, loaded] of this.#loaded) {
      if (this.#wanted.has(name)) continue;
      this.#loaded.delete(name);
      if (loaded !== this.#late) loaded?.picture.close();
    }
    if (!places.length) this.#keep(null);
    this.#fetchMore();
  }

  /** @param {Place} place */
  get(...place) {
    return this.#loaded.get(place.join("/"))?.picture;
  }

  /**
   * That frame with its marks, or while it is on its way the nearest thing to it.
   * @param {Place} place
   */
  nearest(...place) {
    const loaded = this.#loaded.get(place.join("/"));
    if (loaded) this.#keep(loaded);
    return this.#late;
  }

  /** @param {Loaded | null} loaded */
  #keep(loaded) {
    const before = this.#late;
    this.#late = loaded;
    if (before && before !== loaded && ![...this.#loaded.values()].includes(before)) before.picture.close();
  }

  #fetchMore() {
    for (const [name, place] of this.#wanted) {
      if (this.#onTheWay.size >= MOST_ON_THE_WAY) return;
      if (!this.#loaded.has(name) && !this.#onTheWay.has(name)) this.#fetch(name, place);
    }
  }

  /**
   * @param {string} name
   * @param {Place} place
   */
  async #fetch(name, [clip, frame]) {
    this.#onTheWay.add(name);
    try {
      const marked = this.#marks && this.#media.marks(clip, frame, this.#marks === "zoomed");
      const [picture, marks] = await Promise.all([this.#media.frame(clip, frame), marked]);
      if (this.#wanted.has(name)) this.#loaded.set(name, { picture, marks });
      else if (this.#wanted.size) this.#keep({ picture, marks });
      else picture.close();
    } catch (error) {
      if (this.#wanted.has(name)) {
        this.#loaded.set(name, null);
        this.#failed(error);
      }
    }
    this.#onTheWay.delete(name);
    this.#arrived();
    this.#fetchMore();
  }
}
