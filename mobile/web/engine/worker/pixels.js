// The loops over pixels of mobile/web/browser/opencv, which gives the addresses of numpy's arrays in Python's memory.
// A picture is five numbers: its address, the bytes from row to row, its height, its width and its channels.
import { flow } from "./flow.js";

/** @typedef {(...numbers: number[]) => unknown} Loop */

/** @param {() => Uint8Array<ArrayBuffer>} heap */
export function pixelsIn(heap) {
  const doubles = (/** @type {number} */ at, /** @type {number} */ count) => new Float64Array(heap().buffer, at, count);
  /** @type {Record<string, Loop>} */
  const loops = {
    warp(from, stride, height, width, channels, to, rows, columns, matrix, lines, border) {
      const [forwards, bytes] = [doubles(matrix, lines * 3), heap()];
      const backwards = inverse(lines === 3 ? forwards : [...forwards, 0, 0, 1]);
      warp(bytes, from, stride, height, width, channels, to, rows, columns, backwards, border);
    },
    shrink(from, stride, height, width, channels, to, rows, columns) {
      const isHalf = channels === 3 && height === rows * 2 && width === columns * 2;
      if (isHalf) halve(new DataView(heap().buffer), from, stride, to, rows, columns);
      else shrink(heap(), from, stride, height, width, channels, to, rows, columns);
    },
    pick(from, stride, height, width, channels, to, rows, columns) {
      const bytes = heap();
      for (let y = 0; y < rows; y++) {
        for (let x = 0; x < columns; x++) {
          const at = from + Math.floor((y * height) / rows) * stride + Math.floor((x * width) / columns) * channels;
          for (let c = 0; c < channels; c++) bytes[to++] = bytes[at + c];
        }
      }
    },
    mirror(from, stride, height, width, channels, to) {
      const bytes = heap();
      for (let y = 0; y < height; y++, from += stride) {
        for (let at = from + (width - 1) * channels; at >= from; at -= channels) {
          for (let c = 0; c < channels; c++) bytes[to++] = bytes[at + c];
        }
      }
    },
    absdiff(one, other, count, to) {
      const bytes = heap();
      for (let n = 0; n < count; n++) bytes[to + n] = Math.abs(bytes[one + n] - bytes[other + n]);
    },
    weigh(from, count, channels, weightsAt, to) {
      const [bytes, weights] = [heap(), Int32Array.from(doubles(weightsAt, channels), (w) => Math.round(w * 32768))];
      for (let n = 0; n < count; n++) {
        let sum = 16384;
        for (let c = 0; c < channels; c++) sum = (sum + Math.imul(bytes[from++], weights[c])) | 0;
        bytes[to + n] = Math.min(Math.max(sum >> 15, 0), 255);
      }
    },
    spread(from, stride, height, width, channels, to) {
      const [bytes, found] = [heap(), doubles(to, 2 * channels)];
      for (let c = 0; c < channels; c++) {
        let [total, squares] = [0, 0];
        for (let y = 0; y < height; y++) {
          let rowTotal = 0;
          let rowSquares = 0;
          for (let at = from + y * stride + c, end = at + width * channels; at < end; at += channels) {
            rowTotal = (rowTotal + bytes[at]) | 0;
            rowSquares = (rowSquares + bytes[at] * bytes[at]) | 0;
          }
          total += rowTotal;
          squares += rowSquares;
        }
        found[c] = total / (height * width);
        found[channels + c] = Math.sqrt(Math.max(squares / (height * width) - found[c] ** 2, 0));
      }
    },
    blur(from, height, width, channels, isFloat, to, across, down) {
      const [buffer, count] = [heap().buffer, height * width * channels];
      const source = isFloat ? new Float32Array(buffer, from, count) : new Uint8Array(buffer, from, count);
      const sums = boxMeans(new Float32Array(source), height, width, channels, across, down);
      (isFloat ? new Float32Array(buffer, to, count) : new Uint8ClampedArray(buffer, to, count)).set(sums);
    },
    label(from, height, width, to) {
      const count = height * width;
      return label(heap().subarray(from, from + count), width, new Int32Array(heap().buffer, to, count));
    },
    flow(first, second, height, width, finest, to) {
      const [one, other] = [first, second].map((at) => new Float32Array(heap().subarray(at, at + height * width)));
      new Float32Array(heap().buffer, to, height * width * 2).set(flow(one, other, height, width, finest));
    },
  };
  return loops;
}

/** @param {Iterable<number>} matrix */
function inverse([a, b, c, d, e, f, g, h, i]) {
  const adjugate = [e * i - f * h, c * h - b * i, b * f - c * e];
  adjugate.push(f * g - d * i, a * i - c * g, c * d - a * f, d * h - e * g, b * g - a * h, a * e - b * d);
  const determinant = a * adjugate[0] + b * adjugate[3] + c * adjugate[6];
  return Float64Array.from(adjugate, (entry) => (determinant ? entry / determinant : 0));
}

/**
 * Bilinear, to a 256th of a pixel. `border` is a colour, with blue in its lowest byte, or -1 to repeat the edge.
 * @type {(bytes: Uint8Array, ...rest: [...picture: [number, number, number, number, number], to: number, rows: number,
 *   columns: number, backwards: Float64Array, border: number]) => void}
 */
const warp = (bytes, from, stride, height, width, channels, to, rows, columns, backwards, border) => {
  const [a, b, c, d, e, f, g, h, i] = backwards;
  const words = new DataView(bytes.buffer);
  const isAffine = g === 0 && h === 0;
  const [lastX, lastY] = [channels === 3 ? width - 1 : 0, height - 1];
  for (let row = 0; row < rows; row++) {
    const rowX = b * row + c;
    const rowY = e * row + f;
    const rowW = h * row + i;
    const rowScale = 256 / rowW;
    for (let column = 0; column < columns; column++) {
      const scale = isAffine ? rowScale : 256 / (g * column + rowW);
      const exactX = (a * column + rowX) * scale + 0.5;
      const exactY = (d * column + rowY) * scale + 0.5;
      if (exactX >= 0 && exactY >= 0 && exactX < lastX * 256 && exactY < lastY * 256) {
        const fx = exactX & 255;
        const fy = exactY & 255;
        const at = (from + Math.imul(exactY >> 8, stride) + (exactX >> 8) * 3) | 0;
        const p = words.getInt32(at, true);
        const q = words.getInt32(at + 3, true);
        const r = words.getInt32(at + stride, true);
        const s = words.getInt32(at + stride + 3, true);
        // Blue and red are mixed together, in the two halves of one word.
        const top = (Math.imul(p & 0xff00ff, 256 - fx) + Math.imul(q & 0xff00ff, fx)) | 0;
        const low = (Math.imul(r & 0xff00ff, 256 - fx) + Math.imul(s & 0xff00ff, fx)) | 0;
        const topGreen = (Math.imul(p & 0xff00, 256 - fx) + Math.imul(q & 0xff00, fx)) >> 8;
        const lowGreen = (Math.imul(r & 0xff00, 256 - fx) + Math.imul(s & 0xff00, fx)) >> 8;
        bytes[to] = (Math.imul(top & 0xffff, 256 - fy) + Math.imul(low & 0xffff, fy) + 32768) >> 16;
        bytes[to + 1] = (Math.imul(topGreen, 256 - fy) + Math.imul(lowGreen, fy) + 32768) >> 16;
        bytes[to + 2] = (Math.imul(top >>> 16, 256 - fy) + Math.imul(low >>> 16, fy) + 32768) >> 16;
        to = (to + 3) | 0;
        continue;
      }
      const x = (exactX > -512 ? Math.min(exactX, width * 256) + 512 : 0) | 0; // NaN goes outside too
      const y = (exactY > -512 ? Math.min(exactY, height * 256) + 512 : 0) | 0;
      const left = (x >> 8) - 2;
      const upper = (y >> 8) - 2;
      const isOutside = border >= 0 && (left < -1 || upper < -1 || left >= width || upper >= height);
      for (let channel = 0; channel < channels; channel++) {
        const beyond = (border >> (8 * channel)) & 255;
        let sum = isOutside ? beyond << 16 : 32768;
        for (let corner = 0; corner < 4 && !isOutside; corner++) {
          const px = left + (corner & 1);
          const py = upper + (corner >> 1);
          const nearX = Math.min(Math.max(px, 0), width - 1);
          const nearY = Math.min(Math.max(py, 0), height - 1);
          const isSeen = border < 0 || (px === nearX && py === nearY);
          const level = isSeen ? bytes[from + nearY * stride + nearX * channels + channel] : beyond;
          sum += level * (corner & 1 ? x & 255 : 256 - (x & 255)) * (corner >> 1 ? y & 255 : 256 - (y & 255));
        }
        bytes[to++] = sum >> 16;
      }
    }
  }
};

/** @type {(words: DataView, from: number, stride: number, to: number, rows: number, columns: number) => void} */
const halve = (words, from, stride, to, rows, columns) => {
  for (let row = 0; row < rows; row++) {
    for (let at = from + row * 2 * stride, end = at + columns * 6; at < end; at = (at + 6) | 0, to = (to + 3) | 0) {
      const p = words.getInt32(at, true);
      const q = words.getInt32(at + 3, true);
      const r = words.getInt32(at + stride, true);
      const s = words.getInt32(at + stride + 3, true);
      const outer = (((p & 0xff00ff) + (q & 0xff00ff) + (r & 0xff00ff) + (s & 0xff00ff) + 0x20002) >> 2) & 0xff00ff;
      const green = (((p & 0xff00) + (q & 0xff00) + (r & 0xff00) + (s & 0xff00) + 0x200) >> 2) & 0xff00;
      words.setUint16(to, outer | green, true);
      words.setUint8(to + 2, outer >> 16);
    }
  }
};

/**
 * Each new pixel is the mean of the area that it covers.
 * @type {(bytes: Uint8Array, ...numbers: number[]) => void}
 */
const shrink = (bytes, from, stride, height, width, channels, to, rows, columns) => {
  const [down, across, line] = [height / rows, width / columns, new Float64Array(width * channels)];
  for (let row = 0; row < rows; row++) {
    line.fill(0);
    for (let y = Math.floor(row * down); y < Math.min((row + 1) * down, height); y++) {
      const share = Math.min(y + 1, (row + 1) * down) - Math.max(y, row * down);
      for (let n = 0, at = from + y * stride; n < line.length; n++) line[n] += bytes[at + n] * share;
    }
    for (let column = 0; column < columns; column++) {
      const left = column * across;
      const right = Math.min(left + across, width);
      for (let c = 0; c < channels; c++) {
        let sum = 0;
        for (let x = left | 0; x < right; x++) sum += line[x * channels + c] * (Math.min(x + 1, right) - Math.max(x, left));
        bytes[to++] = sum / (down * across) + 0.5;
      }
    }
  }
};

/**
 * Beyond the edge the picture is reflected, without repeating the edge itself.
 * @type {(source: Float32Array, ...numbers: number[]) => Float32Array}
 */
const boxMeans = (source, height, width, channels, across, down) => {
  const reflected = (/** @type {number} */ length, /** @type {number} */ side) =>
    Int32Array.from({ length: length + side }, (_, n) => {
      const at = Math.abs(n - (side >> 1)) % Math.max(2 * length - 2, 1);
      return at < length ? at : 2 * length - 2 - at;
    });
  const [xs, ys, length] = [reflected(width, across), reflected(height, down), width * channels];
  const [columns, means, scale] = [new Float64Array(length), new Float32Array(source.length), 1 / (across * down)];
  for (let y = 0; y < down; y++) for (let n = 0; n < length; n++) columns[n] += source[ys[y] * length + n];
  for (let y = 0; y < height; y++) {
    for (let c = 0; c < channels; c++) {
      let sum = 0;
      for (let x = 0; x < across; x++) sum += columns[xs[x] * channels + c];
      for (let x = 0, at = y * length + c; x < width; x++, at += channels) {
        means[at] = sum * scale;
        sum += columns[xs[x + across] * channels + c] - columns[xs[x] * channels + c];
      }
    }
    const [entering, leaving] = [ys[y + down] * length, ys[y] * length];
    for (let n = 0; n < length; n++) columns[n] += source[entering + n] - source[leaving + n];
  }
  return means;
};

/**
 * Numbers the blobs, whose pixels may touch at a corner, from 1.
 * @param {Uint8Array} mask
 * @param {number} width
 * @param {Int32Array} labels
 */
function label(mask, width, labels) {
  let count = 1;
  for (let seed = 0; seed < mask.length; seed++) {
    if (!mask[seed] || labels[seed]) continue;
    labels[seed] = count;
    for (let open = [seed], at; (at = open.pop()) !== undefined; ) {
      const x = at % width;
      for (let row = at - width; row <= at + width; row += width) {
        if (row < 0 || row >= mask.length) continue;
        for (let near = x ? row - 1 : row; near <= (x < width - 1 ? row + 1 : row); near++) {
          if (mask[near] && !labels[near]) labels[(open[open.length] = near)] = count;
        }
      }
    }
    count += 1;
  }
  return count;
}
