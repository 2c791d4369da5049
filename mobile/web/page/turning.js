// Safari gives a camera's frames as its sensor lies, and does not say how that is. So a frame is compared with the
// picture that the page shows, which is upright.

/** @typedef {{width: number, height: number, pixels: Uint8Array<ArrayBuffer>, format: VideoPixelFormat}} Planes */
/** @typedef {{isWide: boolean, levels: Float32Array}} Thumbnail With a mean of 0, and a length of 1 unless it is blank. */

export const SAMPLES = 96; // along each side
const SIDE = 12;
const BLANK = 2; // grey levels of deviation
const MOST_UNLIKE = 0.15;

/** @type {Record<string, number | undefined>} For the formats that can be turned. */
export const BYTES_A_PIXEL = { I420: 1.5, NV12: 1.5, RGBA: 4, RGBX: 4, BGRA: 4, BGRX: 4 };

/**
 * Red and blue count alike, since they may come in either order.
 * @param {ArrayLike<number>} bytes Four for each pixel.
 * @param {number} n
 */
export const greyAt = (bytes, n) => 0.2 * bytes[4 * n] + 0.6 * bytes[4 * n + 1] + 0.2 * bytes[4 * n + 2];

/**
 * @param {number} width
 * @param {number} height
 * @param {(x: number, y: number) => number} levelAt For each up to `SAMPLES`.
 * @returns {Thumbnail}
 */
export function thumbnail(width, height, levelAt) {
  const [levels, each] = [new Float32Array(SIDE * SIDE), SAMPLES / SIDE];
  for (let y = 0; y < SAMPLES; y++) {
    for (let x = 0; x < SAMPLES; x++) levels[Math.floor(y / each) * SIDE + Math.floor(x / each)] += levelAt(x, y) / each ** 2;
  }
  const mean = levels.reduce((sum, level) => sum + level) / levels.length;
  const length = Math.hypot(...levels.map((level) => level - mean));
  return { isWide: width > height, levels: levels.map((level) => (length > BLANK * SIDE ? (level - mean) / length : 0)) };
}

/**
 * By how many quarters the frame must be turned clockwise. Undefined unless that is beyond doubt.
 * @param {Planes} frame
 * @param {Thumbnail} shown
 */
export function quartersTo({ width, height, pixels, format }, shown) {
  const at = (/** @type {number} */ n, /** @type {number} */ side) => Math.floor(((n + 0.5) * side) / SAMPLES);
  const levelOf = (/** @type {number} */ n) => (BYTES_A_PIXEL[format] === 4 ? greyAt(pixels, n) : pixels[n]);
  const own = thumbnail(width, height, (x, y) => levelOf(at(y, height) * width + at(x, width)));
  const [best, next] = (width === height ? [0, 1, 2, 3] : own.isWide === shown.isWide ? [0, 2] : [1, 3])
    .map((quarters) => {
      const levels = new Float32Array(SIDE * SIDE);
      turn(own.levels, levels, SIDE, SIDE, quarters);
      return { quarters, unlike: 1 - levels.reduce((sum, level, n) => sum + level * shown.levels[n], 0) };
    })
    .sort((one, other) => one.unlike - other.unlike);
  return best.unlike < MOST_UNLIKE && next.unlike > 3 * best.unlike + 0.02 ? best.quarters : undefined;
}

/**
 * @param {Planes} frame Its sides are even.
 * @param {number} quarters
 * @param {Uint8Array<ArrayBuffer>} into As long as its pixels.
 * @returns {Planes}
 */
export function turned({ width, height, pixels, format }, quarters, into) {
  const area = width * height;
  if (BYTES_A_PIXEL[format] === 4) {
    turn(new Uint32Array(pixels.buffer), new Uint32Array(into.buffer), width, height, quarters);
  } else if (format === "NV12") {
    turn(pixels, into, width, height, quarters);
    turn(new Uint16Array(pixels.buffer, area), new Uint16Array(into.buffer, area), width / 2, height / 2, quarters);
  } else {
    turn(pixels, into, width, height, quarters);
    for (const from of [area, area * 1.25]) turn(pixels.subarray(from), into.subarray(from), width / 2, height / 2, quarters);
  }
  return { format, pixels: into, ...(quarters % 2 ? { width: height, height: width } : { width, height }) };
}

/**
 * @param {ArrayLike<number>} from
 * @param {Record<number, number>} into
 * @param {number} width
 * @param {number} height
 * @param {number} quarters
 */
function turn(from, into, width, height, quarters) {
  const [columns, rows] = quarters % 2 ? [height, width] : [width, height];
  const [first, across, down] = [
    [0, 1, width],
    [(height - 1) * width, -width, 1],
    [height * width - 1, -1, -width],
    [width - 1, width, -1],
  ][quarters];
  for (let y = 0, n = 0; y < rows; y++) {
    for (let x = 0, at = first + y * down; x < columns; x++, at += across) into[n++] = from[at];
  }
}
