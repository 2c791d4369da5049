// Turns the camera's pictures, or a video's, into what Python wants: plain bytes, and a JPEG for the clips.
import { expose, transfer } from "../../vendor/comlink.js";
import { Encoding } from "./encoding.js";
import { parcel, ROOM } from "./parcels.js";
import { Rest } from "./rest.js";
import { loadShrinking, shrunk } from "./shrinking.js";
import { free, Spares } from "./spares.js";
import { sweep } from "./sweeping.js";
/** @import { Encoded } from "./encoding.js" */
/** @import { Decode } from "./sounds.js" */

/**
 * @typedef {{t: number, samples: Float32Array<ArrayBuffer>}} Sound
 * @typedef {{t: number, samples: Int16Array}} Heard
 * @typedef {"usual" | "resting" | "behind"} Pace The picture has stopped changing, or a match's pictures are having to wait.
 * @typedef {Record<"isUpsideDown" | "isMirrored" | "isStill" | "isKept" | "isRecorded" | "isHurried" | "isStraining" | "isRacing", boolean>} Style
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
 * @typedef {{width: number, height: number, pixels: Uint8Array<ArrayBuffer>, format: string}} Bytes "RGBA", "I420" or "NV12".
 * @typedef {Bytes & {red: number, blue: number, isFullRange: boolean}} Planes With the shares of red and blue in the luma.
 * @typedef {Bytes & Extras} Picture
 */

/**
 * @typedef {object} Extras
 * @property {number} t
 * @property {boolean} isMirrored Whether the JPEG has been turned back.
 * @property {Sound[]} sound
 * @property {Uint8Array<ArrayBuffer> | undefined} jpeg
 * @property {Encoded[] | undefined} [encoded] For a recording.
 * @property {ImageBitmap} [bitmap] Of a video, for the page to show.
 * @property {string} [warning]
 * @property {number} [backlog] How many of the camera's are waiting here.
 * @property {boolean} [isRepeat] Nothing has changed, so Python is to use the last picture again.
 * @property {number[]} [passed] The times of the camera's pictures that were passed over before it, for the same reason.
 */

const USEFUL_SIDE = 1920;
const JPEG_SIDE = 800;
const JPEG_QUALITY = 0.65;
const BACKLOG = 30; // measuring a slap is slow, and a lost frame spoils it. Beyond that the oldest are dropped, so calls never fall behind
const SPARED_S = 0.085; // between stills: every third picture at 30 a second
const BEHIND_S = 0.25;
const SHOWN_EVERY_S = 0.3; // of a video that is hurried
const UNHEARD = 200; // pieces of sound, kept while no picture comes
const BT601 = { red: 0.299, blue: 0.114 };
/** @type {Record<string, typeof BT601>} */
const MATRICES = { bt709: { red: 0.2126, blue: 0.0722 }, "bt2020-ncl": { red: 0.2627, blue: 0.0593 } };

const [whole, small, shown] = [true, true, false].map((willReadFrequently) => {
  const context = new OffscreenCanvas(1, 1).getContext("2d", { alpha: false, willReadFrequently });
  if (!context) throw new Error("This browser cannot draw in a worker");
  return context;
});
const videos = () => import("./videos.js");

const spares = new Spares(); // Python gives each buffer back
/** @type {Style | null} */
let style = null;
/** @type {{next(): Promise<Picture | null>, stop(): void} | null} */
let source = null;
/** @type {Decode} */
let decodeOnPage;
/** @type {Encoding | null} */
let encoding = null;
let isCutOff = false;
let canCopy = true;
let keptAt = -Infinity;

class Camera {
  /** @type {Promise<Picture>[]} */
  pictures = [];
  /** @type {Sound[]} */
  sounds = [];
  /** @type {((picture: Promise<Picture> | null) => void)[]} */
  takers = [];
  rest = new Rest();
  hasDropped = false;

  /** @param {Promise<Picture>} picture */
  put(picture) {
    const taker = this.takers.shift();
    if (taker) taker(picture);
    else if (this.pictures.push(picture) > BACKLOG) {
      this.pictures.shift()?.then((old) => spares.give(old.pixels.buffer));
      this.hasDropped = true;
    }
  }

  /** @param {Heard} heard */
  hear({ t, samples }) {
    const sound = { t, samples: new Float32Array(samples) };
    for (let n = 0; n < samples.length; n++) sound.samples[n] /= 32768; // `map` would make an object of each
    if (this.sounds.push(sound) > UNHEARD) this.sounds.shift();
  }

  async next() {
    const mayRepeat = !this.hasDropped; // or Python would repeat a picture from before the change
    this.hasDropped = false;
    /** @type {Picture | null} */
    const picture = await (this.pictures.shift() ?? new Promise((resolve) => this.takers.push(resolve)));
    return picture && { ...picture, isRepeat: picture.isRepeat && mayRepeat, sound: this.sounds.splice(0), backlog: this.pictures.length };
  }

  stop() {
    for (const taker of this.takers.splice(0)) taker(null);
    for (const picture of this.pictures.splice(0)) picture.then(({ pixels }) => free(pixels.buffer));
  }
}

/** @param {Blob | string} file */
function video(file) {
  async function* decode() {
    const { framesOf } = await videos();
    let shownAt = -Infinity;
    for await (const frame of framesOf(file, () => (isCutOff = true), decodeOnPage)) {
      const isShown = !style?.isHurried || frame.t >= shownAt + SHOWN_EVERY_S;
      if (isShown) shownAt = frame.t;
      yield { made: convert(frame, { isShown }) };
    }
  }
  const decoded = decode();
  return {
    next: async () => (await decoded.next()).value?.made ?? null,
    stop: () => void decoded.return().catch(() => {}),
  };
}

export const pictures = {
  /**
   * @param {MessagePort} port
   * @param {Decode} decode
   */
  serve(port, decode) {
    decodeOnPage = decode;
    expose(pictures, port);
    loadShrinking().catch(() => {}); // without it, pictures go through a canvas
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
    stopEncoding();
    spares.clear();
  },

  /**
   * Null at the end. Several may be asked for at once, and are given in order.
   * @param {Style | null} latestStyle
   * @param {ArrayBuffer[]} spare
   */
  async next(latestStyle, spare) {
    sweep();
    style = latestStyle ?? style;
    for (const buffer of spare) spares.give(buffer);
    const picture = await source?.next();
    if (!picture) return null;
    // Only now, so that no time goes on a frame that is dropped.
    picture.encoded = encodedWith(picture);
    if ("red" in picture && !picture.isRepeat) Object.assign(picture, await stillOf(/** @type {Planes & Picture} */ (picture)));
    if (style?.isStill) picture.sound = [];
    const packed = parcel(picture, spares);
    return transfer(packed, [packed.bytes.buffer, ...(packed.bitmap ? [packed.bitmap] : [])]);
  },

  wasCutOff: () => isCutOff,

  /**
   * The sound comes with the picture, since a message costs more than what is in it.
   * @param {VideoFrame | ImageBitmap} frame
   * @param {{t: number, passed: number[], heard: Heard[]}} about
   * @returns {Promise<Pace> | Pace}
   */
  see(frame, { t, passed, heard }) {
    try {
      if (!(source instanceof Camera)) return "usual";
      const { rest, pictures: waiting } = source;
      const isBehind = style?.isKept && (style.isStraining || waiting.length > 0);
      for (const piece of heard) source.hear(piece);
      const isBitmap = "width" in frame;
      const [width, height] = isBitmap ? [frame.width, frame.height] : [frame.displayWidth, frame.displayHeight];
      /** @type {Draw} */
      const draw = (context, ...size) => context.drawImage(frame, 0, 0, ...size);
      const picture = convert({ t, width, height, draw, upright: isBitmap ? undefined : frame.clone(), sound: [] }, { rest });
      source.put(picture.then((made) => ({ ...made, passed })));
      return picture.then(() => (rest.isResting ? "resting" : isBehind ? "behind" : "usual"));
    } finally {
      frame.close();
    }
  },

  /** @param {Blob} file */
  lookInto: async (file) => (await videos()).lookInto(file),
};

/**
 * Only `upright` is used after this has returned.
 * @param {Drawable} frame
 * @param {{isShown?: boolean, rest?: Rest}} use A video's may be shown, and a camera's may be at rest.
 * @returns {Promise<Picture>}
 */
async function convert(frame, { isShown, rest }) {
  const { t, sound, warning, upright } = frame;
  try {
    let planes;
    if (isPlain(upright)) {
      frame = { ...frame, draw: (context, ...size) => context.drawImage(upright, 0, 0, ...size) }; // it outlives the wait
      planes = await copied(upright).catch(() => void (canCopy = false));
    }
    const bytes = planes ?? drawn(frame);
    // The page turns a video's picture itself.
    const bitmap = isShown ? reduced(shown, planes ?? frame, false, false).transferToImageBitmap() : undefined;
    const isRepeat = rest?.holds(t, bytes) ?? false;
    const still = planes || isRepeat ? {} : await stillOf(frame);
    return { t, sound, warning, bitmap, isRepeat, isMirrored: false, jpeg: undefined, ...bytes, ...still };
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

/**
 * @param {VideoFrame} frame
 * @returns {Promise<Planes>}
 */
async function copied(frame) {
  const [width, height] = [frame.displayWidth, frame.displayHeight];
  const pixels = new Uint8Array(spares.take(width * height * 1.5, ROOM), 0, width * height * 1.5);
  const { matrix, fullRange } = frame.colorSpace;
  await Promise.all([frame.copyTo(pixels), loadShrinking()]);
  return { width, height, pixels, format: String(frame.format), ...(MATRICES[String(matrix)] ?? BT601), isFullRange: Boolean(fullRange) };
}

/** @param {Drawable} frame */
function drawn(frame) {
  const { width, height } = fit(whole, frame, USEFUL_SIDE);
  frame.draw(whole, width, height);
  return { width, height, pixels: new Uint8Array(whole.getImageData(0, 0, width, height).data.buffer), format: "RGBA" };
}

/** @param {Style} style */
function isSparing({ isRacing, isStraining, isHurried }) {
  return !isRacing && (isStraining || isHurried || navigator.hardwareConcurrency < 4);
}

/** @param {Picture} picture */
function encodedWith(picture) {
  if (!style?.isRecorded) {
    stopEncoding();
    return []; // Python may have begun to record already, and would fall back on stills
  }
  encoding ??= new Encoding();
  return encoding.add(picture, { isUpsideDown: style.isUpsideDown, isSparing: isSparing(style) || Boolean(picture.backlog) });
}

function stopEncoding() {
  encoding?.close();
  encoding = null;
}

/**
 * The JPEG for the clips, the right way round. A device with no core to spare keeps fewer, except while hands race
 * for the piles. One that has fallen behind keeps fewer still, since the call matters more than its replay.
 * @param {(Planes | Drawable) & {t: number, backlog?: number}} frame
 */
async function stillOf(frame) {
  if (!style?.isKept) return {};
  const { isMirrored, isUpsideDown } = style;
  const every = (frame.backlog ?? 0) > BACKLOG / 4 ? BEHIND_S : isSparing(style) || frame.backlog ? SPARED_S : 0;
  if (Math.abs(frame.t - keptAt) < every) return {};
  keptAt = frame.t;
  const canvas = reduced(small, frame, isMirrored !== isUpsideDown, isUpsideDown);
  const blob = await canvas.convertToBlob({ type: "image/jpeg", quality: JPEG_QUALITY });
  return { isMirrored, jpeg: new Uint8Array(await blob.arrayBuffer()) };
}

/**
 * @param {OffscreenCanvasRenderingContext2D} context
 * @param {Planes | Drawable} frame
 * @param {boolean} flipsAcross
 * @param {boolean} flipsDown
 */
function reduced(context, frame, flipsAcross, flipsDown) {
  const { width, height } = fit(context, frame, JPEG_SIDE);
  if ("pixels" in frame) {
    context.putImageData(shrunk(frame, { width, height }, flipsAcross, flipsDown), 0, 0);
  } else {
    context.setTransform(flipsAcross ? -1 : 1, 0, 0, flipsDown ? -1 : 1, flipsAcross ? width : 0, flipsDown ? height : 0);
    frame.draw(context, width, height);
  }
  return context.canvas;
}

/**
 * Sizes a canvas for that frame.
 * @param {OffscreenCanvasRenderingContext2D} context
 * @param {{width: number, height: number}} frame
 * @param {number} longest
 */
function fit({ canvas }, frame, longest) {
  const scale = Math.min(longest / Math.max(frame.width, frame.height), 1);
  const [width, height] = [frame.width, frame.height].map((side) => Math.max(Math.round(side * scale), 1));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  return { width, height };
}

expose(pictures);
