// A small copy of a frame, made from its own bytes. Without a GPU, a canvas that is given a VideoFrame is slower, and
// Chromium keeps half a gigabyte of the frames that it has converted.
/** @import { Planes } from "./pictures-worker.js" */

/** @type {ImageData | undefined} */
let made;

/**
 * For each new pixel along a side, where it lies in the frame, in 256ths of a pixel.
 * @param {number} length
 * @param {number} whole
 * @param {boolean} isFlipped
 */
function places(length, whole, isFlipped) {
  const found = new Int32Array(length);
  for (let n = 0; n < length; n++) found[n] = Math.min(((n + 0.5) * whole) / length - 0.5, whole - 1.004) * 256;
  return isFlipped ? found.reverse() : found;
}

/** @param {number} level In 65,536ths. */
const byteOf = (level) => (level < 0 ? 0 : level > 0xffffff ? 255 : level >> 16);

/**
 * It is good until the next is made.
 * @param {Planes} frame
 * @param {{width: number, height: number}} size No larger than the frame.
 * @param {boolean} flipsAcross
 * @param {boolean} flipsDown
 */
export function shrunk(frame, size, flipsAcross, flipsDown) {
  if (made?.width !== size.width || made.height !== size.height) made = new ImageData(size.width, size.height);
  const { pixels, width, height, red, blue, isFullRange } = frame;
  const [to, area, green] = [new Int32Array(made.data.buffer), width * height, 1 - red - blue];
  const [step, toV] = frame.format === "NV12" ? [2, 1] : [1, area >> 2];
  const [black, lumaGain, gain] = isFullRange ? [0, 256, 2 << 16] : [16 << 8, 298, ((2 << 16) * 255) / 224];
  const [vToRed, uToBlue] = [(gain * (1 - red)) | 0, (gain * (1 - blue)) | 0];
  const [vToGreen, uToGreen] = [((vToRed * red) / green) | 0, ((uToBlue * blue) / green) | 0];
  const [columns, rows] = [places(size.width, width, flipsAcross), places(size.height, height, flipsDown)];
  for (let y = 0, n = 0; y < rows.length; y++) {
    const [row, down, colours] = [(rows[y] >> 8) * width, rows[y] & 255, area + ((rows[y] + 128) >> 9) * (width >> 1) * step];
    for (let x = 0; x < columns.length; x++, n++) {
      const at = row + (columns[x] >> 8);
      const across = columns[x] & 255;
      const upper = (pixels[at] << 8) + Math.imul(pixels[at + 1] - pixels[at], across);
      const lower = (pixels[at + width] << 8) + Math.imul(pixels[at + width + 1] - pixels[at + width], across);
      const luma = (Math.imul(upper + (Math.imul(lower - upper, down) >> 8) - black, lumaGain) + 0x8000) | 0;
      const colour = colours + Math.imul((columns[x] + 128) >> 9, step);
      const u = pixels[colour] - 128;
      const v = pixels[colour + toV] - 128;
      to[n] =
        byteOf(luma + Math.imul(v, vToRed)) |
        (byteOf(luma - Math.imul(v, vToGreen) - Math.imul(u, uToGreen)) << 8) |
        (byteOf(luma + Math.imul(u, uToBlue)) << 16) |
        (255 << 24);
    }
  }
  return made;
}
