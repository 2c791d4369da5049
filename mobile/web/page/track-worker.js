// Reads every frame of a camera where only a worker may, as in Safari, and hands them to the page upright.
// It has no other work, since Safari keeps only one frame for a reader that is busy. relay.js is the other end.
import { BYTES_A_PIXEL, greyAt, quartersTo, SAMPLES, thumbnail, turned } from "./turning.js";
/** @import { Planes, Thumbnail } from "./turning.js" */

/** @typedef {MediaStreamTrackProcessorInit["track"] & {stop(): void}} Track */

const pen = new OffscreenCanvas(SAMPLES, SAMPLES).getContext("2d", { willReadFrequently: true });
let [own, spare] = [new Uint8Array(), new Uint8Array()];
/** @type {Thumbnail | undefined} */
let shown;
/** @type {number | undefined} */
let quarters; // until it is known, no frame is handed on
let room = 0;

/** @param {MessageEvent<{track?: Track, bitmap?: ImageBitmap, room?: number}>} event */
onmessage = ({ data }) => {
  room += data.room ?? 0;
  if (data.bitmap) look(data.bitmap);
  if (data.track) read(data.track).catch(() => postMessage(null));
};

/** @param {ImageBitmap} bitmap What the page shows now. */
function look(bitmap) {
  pen?.drawImage(bitmap, 0, 0, SAMPLES, SAMPLES);
  const rgba = pen?.getImageData(0, 0, SAMPLES, SAMPLES).data ?? [];
  shown = thumbnail(bitmap.width, bitmap.height, (x, y) => greyAt(rgba, y * SAMPLES + x));
  bitmap.close();
}

/** @param {Track} track */
async function read(track) {
  addEventListener("message", ({ data }) => data.stop && (track.stop(), close()));
  try {
    const frames = new MediaStreamTrackProcessor({ track }).readable.getReader();
    for (let frame; (frame = (await frames.read()).value); ) {
      try {
        const made = room > 0 && (await upright(frame));
        if (!made) continue;
        room -= 1;
        postMessage(made, { transfer: [made] });
      } finally {
        frame.close();
      }
    }
  } finally {
    track.stop();
  }
}

/** @param {VideoFrame} frame */
async function upright(frame) {
  const planes = shown || quarters ? await planesOf(frame) : null;
  if (planes && shown) [quarters, shown] = [quartersTo(planes, shown) ?? quarters, undefined];
  if (quarters === 0) return frame.clone();
  if (!planes || quarters === undefined) return null;
  const { pixels, format, width, height } = turned(planes, quarters, spare);
  const { timestamp, colorSpace } = frame;
  return new VideoFrame(pixels, { format, codedWidth: width, codedHeight: height, timestamp, colorSpace: colorSpace.toJSON() });
}

/**
 * They are good until the next are asked for.
 * @param {VideoFrame} frame
 * @returns {Promise<Planes>}
 */
async function planesOf(frame) {
  const { format } = frame;
  const { width, height } = frame.visibleRect ?? { width: 0, height: 0 };
  const size = width * height * (BYTES_A_PIXEL[String(format)] ?? 0);
  if (!format || !size || width % 2 || height % 2) throw new Error("These frames cannot be turned");
  if (own.length !== size) [own, spare] = [new Uint8Array(size), new Uint8Array(size)];
  await frame.copyTo(own);
  return { width, height, format, pixels: own };
}
