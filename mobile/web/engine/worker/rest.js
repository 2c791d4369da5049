// Tells when the camera's picture has stopped changing. The last one then stands for those that follow, which saves
// converting, compressing and showing them.
/** @import { Bytes } from "./pictures-worker.js" */

const BLOCK = 16; // pixels a side, of which every second is read
const CHANGE = 5 * (BLOCK / 2) ** 2; // five levels in a block's mean. A sensor's noise averages out under that
const SETTLES_S = 0.7;
const FRESH_EVERY_S = 2; // in case of a change that is too faint for the blocks

export class Rest {
  isResting = false;
  #moved = new Uint16Array(); // the blocks when they last changed, so that a slow drift adds up
  #latest = new Uint16Array();
  #movedAt = 0;
  #freshAt = 0;

  /**
   * Whether the last picture for which this was false can stand for that one.
   * @param {number} t
   * @param {Bytes} picture
   */
  holds(t, picture) {
    this.#latest = blocksOf(picture, this.#latest);
    if (differ(this.#latest, this.#moved)) [this.#moved, this.#latest, this.#movedAt] = [this.#latest, this.#moved, t];
    this.isResting = t >= this.#movedAt + SETTLES_S;
    const holds = this.isResting && t < this.#freshAt + FRESH_EVERY_S;
    if (!holds) this.#freshAt = t;
    return holds;
  }
}

/**
 * The sum of the luma in each block, or of the green.
 * @param {Bytes} picture
 * @param {Uint16Array<ArrayBuffer>} spare
 */
function blocksOf({ pixels, width, height, format }, spare) {
  const [across, down] = [Math.floor(width / BLOCK), Math.floor(height / BLOCK)];
  const sums = spare.length === across * down ? spare.fill(0) : new Uint16Array(across * down);
  const [first, depth] = format === "RGBA" ? [1, 4] : [0, 1];
  const step = 2 * depth;
  for (let y = 0; y < down * BLOCK; y += 2) {
    let at = first + y * width * depth;
    for (let n = Math.floor(y / BLOCK) * across, end = n + across; n < end; n++) {
      let sum = 0;
      for (let x = 0; x < BLOCK; x += 2, at += step) sum += pixels[at];
      sums[n] += sum;
    }
  }
  return sums;
}

/**
 * @param {Uint16Array} these
 * @param {Uint16Array} those
 */
function differ(these, those) {
  if (these.length !== those.length) return true;
  for (let n = 0; n < these.length; n++) if (Math.abs(these[n] - those[n]) > CHANGE) return true;
  return false;
}
