// Turns the camera's pictures, or a video's, into what Python wants: BGR bytes, and a JPEG for the clips.
import { expose, transfer } from "../../vendor/comlink.js";

/**
 * @typedef {{t: number, samples: Float32Array<ArrayBuffer>}} Sound
 * @typedef {{isUpsideDown: boolean, isMirrored: boolean, isKept: boolean, isStraining: boolean}} Style
 * @typedef {(context: OffscreenCanvasRenderingContext2D, width: number, height: number) => void} Draw
 * @typedef {{t: number, width: number, height: number, draw: Draw, sound: Sound[], warning?: string}} Drawable
 */

/**
 * @typedef {object} Picture
 * @property {number} t
 * @property {number} width
 * @property {number} height
 * @property {Uint8Array<ArrayBuffer>} pixels
 * @property {Sound[]} sound
 * @property {Uint8Array<ArrayBuffer> | undefined} jpeg
 * @property {ImageBitmap} [bitmap] Of a video, for the page to show.
 * @property {string} [warning]
 * @property {number} [backlog] How many of the camera's are waiting here.
 */

const USEFUL_SIDE = 1920;
const JPEG_SIDE = 800;
const JPEG_QUALITY = 0.65;
const BACKLOG = 5; // beyond that the oldest are dropped, so calls never fall behind the game
const UNHEARD = 200; // pieces of sound, kept while no picture comes

const [whole, small, shown] = [true, true, false].map((willReadFrequently) => {
  const context = new OffscreenCanvas(1, 1).getContext("2d", { alpha: false, willReadFrequently });
  if (!context) throw new Error("This browser cannot draw in a worker");
  return context;
});
const videos = () => import("./videos.js");

/** @type {ArrayBuffer[]} */
const spares = []; // Python gives each buffer back, which spares the garbage collector 80 MB a second
/** @type {Style | null} */
let style = null;
/** @type {{next(): Promise<Picture | null>, stop(): void} | null} */
let source = null;
let isCutOff = false;
let converted = 0;

class Camera {
  /** @type {Promise<Picture>[]} */
  pictures = [];
  /** @type {Sound[]} */
  sounds = [];
  /** @type {((picture: Promise<Picture> | null) => void)[]} */
  takers = [];

  /** @param {Promise<Picture>} picture */
  put(picture) {
    const taker = this.takers.shift();
    if (taker) taker(picture);
    else if (this.pictures.push(picture) > BACKLOG) this.pictures.shift()?.then((old) => spares.push(old.pixels.buffer));
  }

  async next() {
    /** @type {Picture | null} */
    const picture = await (this.pictures.shift() ?? new Promise((resolve) => this.takers.push(resolve)));
    return picture && { ...picture, sound: this.sounds.splice(0), backlog: this.pictures.length };
  }

  stop() {
    for (const taker of this.takers.splice(0)) taker(null);
  }
}

/** @param {Blob | string} file */
function video(file) {
  async function* decode() {
    const { framesOf } = await videos();
    for await (const frame of framesOf(file, () => (isCutOff = true))) {
      const picture = convert(frame);
      const bitmap = forShowing();
      yield { made: picture.then((made) => ({ ...made, bitmap, warning: frame.warning })) };
    }
  }
  const decoded = decode();
  return {
    next: async () => (await decoded.next()).value?.made ?? null,
    stop: () => void decoded.return().catch(() => {}),
  };
}

export const pictures = {
  /** @param {MessagePort} port */
  serve(port) {
    expose(pictures, port);
  },

  /**
   * @param {Blob | string | null} file Null for the camera.
   * @param {Style} itsStyle
   */
  begin(file, itsStyle) {
    [source, style, isCutOff] = [file === null ? new Camera() : video(file), itsStyle, false];
  },

  stop() {
    source?.stop();
    source = null;
    spares.length = 0;
  },

  /**
   * Null at the end. Several may be asked for at once, and are given in order.
   * @param {Style | null} latestStyle
   * @param {ArrayBuffer[]} spare
   */
  async next(latestStyle, spare) {
    style = latestStyle ?? style;
    spares.push(...spare);
    const picture = await source?.next();
    return picture ? transfer(picture, [picture.pixels.buffer, ...(picture.bitmap ? [picture.bitmap] : [])]) : null;
  },

  wasCutOff: () => isCutOff,

  /**
   * @param {number} t
   * @param {VideoFrame | ImageBitmap} frame
   */
  see(t, frame) {
    try {
      const [width, height] = "width" in frame ? [frame.width, frame.height] : [frame.displayWidth, frame.displayHeight];
      /** @type {Draw} */
      const draw = (context, ...size) => context.drawImage(frame, 0, 0, ...size);
      if (source instanceof Camera) source.put(convert({ t, width, height, draw, sound: [] }));
    } finally {
      frame.close();
    }
  },

  /**
   * @param {number} t
   * @param {Int16Array} samples
   */
  hear(t, samples) {
    if (!(source instanceof Camera)) return;
    const sound = { t, samples: new Float32Array(samples).map((sample) => sample / 32768) };
    if (source.sounds.push(sound) > UNHEARD) source.sounds.shift();
  },

  /** @param {Blob} file */
  lookInto: async (file) => (await videos()).lookInto(file),

  /**
   * @param {string} key
   * @param {number} t
   * @param {() => Promise<Blob>} getVideo
   */
  async frameOfClip(key, t, getVideo) {
    const bitmap = await (await videos()).frameOfClip(key, t, getVideo);
    return transfer(bitmap, [bitmap]);
  },
};

/**
 * The frame has been drawn by the time that this returns. Only the JPEG comes later.
 * @param {Drawable} frame
 * @returns {Promise<Picture>}
 */
async function convert({ t, sound, draw, ...size }) {
  const turn = style?.isUpsideDown ? -1 : 1;
  const [width, height] = prepare(whole, size, USEFUL_SIDE, turn, turn);
  draw(whole, width, height);
  const pixels = toBgr(whole.getImageData(0, 0, width, height).data);
  converted += 1;
  if (!style?.isKept || (style.isStraining && converted % 2)) return { t, width, height, pixels, sound, jpeg: undefined };
  small.drawImage(whole.canvas, 0, 0, ...prepare(small, size, JPEG_SIDE, style.isMirrored ? -1 : 1, 1));
  const blob = await small.canvas.convertToBlob({ type: "image/jpeg", quality: JPEG_QUALITY });
  return { t, width, height, pixels, sound, jpeg: new Uint8Array(await blob.arrayBuffer()) };
}

/** The latest picture as it was filmed, since the page turns it. */
function forShowing() {
  const turn = style?.isUpsideDown ? -1 : 1;
  shown.drawImage(whole.canvas, 0, 0, ...prepare(shown, whole.canvas, JPEG_SIDE, turn, turn));
  return shown.canvas.transferToImageBitmap();
}

/**
 * Sizes a canvas, and flips it about each axis that is given -1.
 * @param {OffscreenCanvasRenderingContext2D} context
 * @param {{width: number, height: number}} size
 * @param {number} longest
 * @param {number} across
 * @param {number} down
 * @returns {[number, number]}
 */
function prepare(context, size, longest, across, down) {
  const scale = Math.min(longest / Math.max(size.width, size.height), 1);
  const [width, height] = [size.width, size.height].map((side) => Math.max(Math.round(side * scale), 1));
  const canvas = context.canvas;
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  context.setTransform(across, 0, 0, down, across < 0 ? width : 0, down < 0 ? height : 0);
  return [width, height];
}

/** @param {Uint8ClampedArray} rgba */
function toBgr(rgba) {
  const count = rgba.length / 4;
  const spare = spares.pop();
  const buffer = spare?.byteLength === count * 3 + 1 ? spare : new ArrayBuffer(count * 3 + 1);
  const [from, to] = [new Int32Array(rgba.buffer, rgba.byteOffset, count), new DataView(buffer)];
  // Written big-endian, a pixel's bytes are reversed. The fourth is overwritten by the next pixel.
  for (let n = 0; n < count; n++) to.setInt32(n * 3, from[n] << 8);
  return new Uint8Array(buffer, 0, count * 3);
}

expose(pictures);
