// Turns the camera's pictures, or a video's, into what Python wants: plain bytes, and a JPEG for the clips.
import { expose, transfer } from "../../vendor/comlink.js";

/**
 * @typedef {{t: number, samples: Float32Array<ArrayBuffer>}} Sound
 * @typedef {Record<"isUpsideDown" | "isMirrored" | "isKept" | "isHurried" | "isStraining" | "isRacing", boolean>} Style
 * @typedef {(context: OffscreenCanvasRenderingContext2D, width: number, height: number) => void} Draw
 */

/**
 * @typedef {object} Drawable
 * @property {number} t
 * @property {number} width
 * @property {number} height
 * @property {Draw} draw
 * @property {VideoFrame} [upright] The same picture, if that needs no turning. `convert` closes it.
 * @property {Sound[]} sound
 * @property {string} [warning]
 */

/**
 * @typedef {object} Picture
 * @property {number} t
 * @property {number} width
 * @property {number} height
 * @property {Uint8Array<ArrayBuffer>} pixels
 * @property {string} format "RGBA", "I420" or "NV12".
 * @property {string} [matrix]
 * @property {boolean} [isFullRange]
 * @property {boolean} isMirrored Whether the JPEG has been turned back.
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
const SHOWN_EVERY_S = 0.3; // of a video that is hurried
const UNHEARD = 200; // pieces of sound, kept while no picture comes

const [whole, small, shown] = [true, false, false].map((willReadFrequently) => {
  const context = new OffscreenCanvas(1, 1).getContext("2d", { alpha: false, willReadFrequently });
  if (!context) throw new Error("This browser cannot draw in a worker");
  return context;
});
const videos = () => import("./videos.js");

/** @type {ArrayBuffer[]} */
const spares = []; // Python gives each buffer back, which spares the garbage collector 40 MB a second
/** @type {Style | null} */
let style = null;
/** @type {{next(): Promise<Picture | null>, stop(): void} | null} */
let source = null;
let isCutOff = false;
let canCopy = true;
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
    let shownAt = -Infinity;
    for await (const frame of framesOf(file, () => (isCutOff = true))) {
      const isShown = !style?.isHurried || frame.t >= shownAt + SHOWN_EVERY_S;
      const bitmap = isShown ? forShowing(frame) : undefined;
      if (isShown) shownAt = frame.t;
      yield { made: convert(frame).then((made) => ({ ...made, bitmap, warning: frame.warning })) };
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
    spares.splice(BACKLOG);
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
      if (!(source instanceof Camera)) return;
      const isBitmap = "width" in frame;
      const [width, height] = isBitmap ? [frame.width, frame.height] : [frame.displayWidth, frame.displayHeight];
      /** @type {Draw} */
      const draw = (context, ...size) => context.drawImage(frame, 0, 0, ...size);
      const picture = convert({ t, width, height, draw, upright: isBitmap ? undefined : frame.clone(), sound: [] });
      source.put(picture);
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
 * The frame has been drawn by the time that this returns.
 * @param {Drawable} frame
 * @returns {Promise<Picture>}
 */
async function convert(frame) {
  const { t, sound, upright } = frame;
  const isMirrored = Boolean(style?.isMirrored);
  try {
    const [bytes, jpeg] = await Promise.all([isPlain(upright) ? copied(upright) : drawn(frame), compressed(frame)]);
    return { t, sound, isMirrored, jpeg, ...bytes };
  } finally {
    upright?.close();
  }
}

/**
 * Can its own bytes be used? That saves converting and copying it three times on the way through a canvas.
 * @param {VideoFrame | undefined} frame
 * @returns {frame is VideoFrame}
 */
function isPlain(frame) {
  if (!frame?.visibleRect || !canCopy || !["I420", "NV12"].includes(frame.format ?? "")) return false;
  const { width, height } = frame.visibleRect;
  const { rotation, flip } = /** @type {{rotation?: number, flip?: boolean}} */ (frame);
  const isHdr = ["pq", "hlg"].includes(frame.colorSpace.transfer ?? "");
  const isAsShown = width === frame.displayWidth && height === frame.displayHeight && !rotation && !flip && !isHdr;
  return isAsShown && width % 2 === 0 && height % 2 === 0 && width >= 16 && Math.max(width, height) <= USEFUL_SIDE;
}

/** @param {VideoFrame} frame */
async function copied(frame) {
  const [width, height, spare] = [frame.displayWidth, frame.displayHeight, spares.pop()];
  const pixels = new Uint8Array(spare?.byteLength === width * height * 1.5 ? spare : new ArrayBuffer(width * height * 1.5));
  const { matrix, fullRange } = frame.colorSpace;
  try {
    await frame.copyTo(pixels);
  } catch {
    canCopy = false;
    return drawn({ width, height, draw: (context, ...size) => context.drawImage(frame, 0, 0, ...size) });
  }
  return { width, height, pixels, format: String(frame.format), matrix: String(matrix), isFullRange: Boolean(fullRange) };
}

/** @param {Pick<Drawable, "width" | "height" | "draw">} frame */
function drawn(frame) {
  const [width, height] = prepare(whole, frame, USEFUL_SIDE, 1, 1);
  frame.draw(whole, width, height);
  return { width, height, pixels: new Uint8Array(whole.getImageData(0, 0, width, height).data.buffer), format: "RGBA" };
}

/**
 * A device with no core to spare keeps every second picture, except while hands race for the piles.
 * @param {Drawable} frame
 */
async function compressed(frame) {
  converted += 1;
  const isSparing = style?.isStraining || style?.isHurried || navigator.hardwareConcurrency < 4;
  if (!style?.isKept || (isSparing && !style.isRacing && converted % 2)) return undefined;
  const turn = style.isUpsideDown ? -1 : 1;
  frame.draw(small, ...prepare(small, frame, JPEG_SIDE, style.isMirrored ? -turn : turn, turn));
  const blob = await small.canvas.convertToBlob({ type: "image/jpeg", quality: JPEG_QUALITY });
  return new Uint8Array(await blob.arrayBuffer());
}

/**
 * As it was filmed, since the page turns it.
 * @param {Drawable} frame
 */
function forShowing(frame) {
  frame.draw(shown, ...prepare(shown, frame, JPEG_SIDE, 1, 1));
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

expose(pictures);
