// Compresses a recording as H.264, which takes far less room than stills. Python keeps stills where this cannot.
/** @import { Picture } from "./pictures-worker.js" */

/** @typedef {{t: number, data: Uint8Array<ArrayBuffer>, isKey: boolean, size: number[], isUpsideDown: boolean}} Encoded */

const SIDE = 1280;
const BITS_A_PIXEL = 1.6; // each second
const KEY_EVERY_S = 2;
const APART_S = 0.025; // of a camera that gives 60 frames a second, every other one
const SPARED_S = 0.06;
const RESTING_S = 0.25;
const MOST_WAITING = 3;
const MOST_UNANSWERED = 60;

export class Encoding {
  /** @type {VideoEncoder | null} */
  #encoder = null;
  /** @type {Encoded[]} */
  #made = [];
  #form = "";
  #hasFailed = !("VideoEncoder" in self);
  #unanswered = 0;
  #latest = -Infinity;
  #keyed = -Infinity;

  /**
   * The frames that have been compressed since it was last asked, or undefined if it cannot compress any.
   * @param {Picture} picture
   * @param {{isUpsideDown: boolean, isSparing: boolean}} style
   */
  add(picture, { isUpsideDown, isSparing }) {
    try {
      const every = picture.isRepeat ? RESTING_S : isSparing ? SPARED_S : APART_S;
      if (!this.#hasFailed && picture.t - this.#latest >= every) this.#encode(picture, isUpsideDown);
    } catch {
      this.#hasFailed = true;
    }
    return this.#hasFailed ? undefined : this.#made.splice(0);
  }

  close() {
    if (this.#encoder && this.#encoder.state !== "closed") this.#encoder.close();
  }

  /**
   * @param {Picture} picture
   * @param {boolean} isUpsideDown
   */
  #encode({ t, width, height, pixels, format }, isUpsideDown) {
    const form = `${width} ${height}`;
    if (!this.#encoder || form !== this.#form) {
      this.close();
      [this.#encoder, this.#form, this.#keyed] = [this.#open(width, height, isUpsideDown), form, -Infinity];
    }
    if ((this.#unanswered += 1) > MOST_UNANSWERED) throw new Error("The encoder gives nothing back");
    if (this.#encoder.encodeQueueSize > MOST_WAITING) return;
    const layout = /** @type {VideoPixelFormat} */ (format === "RGBA" ? "RGBX" : format);
    const frame = new VideoFrame(pixels, { format: layout, codedWidth: width, codedHeight: height, timestamp: Math.round(t * 1e6) });
    try {
      const keyFrame = t - this.#keyed >= KEY_EVERY_S;
      this.#encoder.encode(frame, { keyFrame });
      [this.#latest, this.#keyed] = [t, keyFrame ? t : this.#keyed];
    } finally {
      frame.close();
    }
  }

  /**
   * @param {number} wide
   * @param {number} high
   * @param {boolean} isUpsideDown
   */
  #open(wide, high, isUpsideDown) {
    const scale = Math.min(SIDE / Math.max(wide, high), 1);
    const [width, height] = [wide, high].map((side) => 2 * Math.round((side * scale) / 2));
    const encoder = new VideoEncoder({
      output: (chunk) => {
        const data = new Uint8Array(chunk.byteLength);
        chunk.copyTo(data);
        this.#unanswered = 0;
        this.#made.push({ t: chunk.timestamp / 1e6, data, isKey: chunk.type === "key", size: [width, height], isUpsideDown });
      },
      // A browser takes its encoder back from a page that is hidden, and the next frame then opens another.
      error: ({ name }) => (name === "QuotaExceededError" ? (this.#encoder = null) : (this.#hasFailed = true)),
    });
    const bitrate = Math.round(width * height * BITS_A_PIXEL);
    // The baseline profile has no frames that come out of order. Level 4 allows any size that fits in SIDE.
    encoder.configure({ codec: "avc1.42E028", width, height, bitrate, framerate: 30, latencyMode: "realtime", avc: { format: "annexb" } });
    return encoder;
  }
}
