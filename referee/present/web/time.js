/** @param {number} ms */
export const pause = (ms) => new Promise((done) => setTimeout(done, ms));

/**
 * The number of the last time that is not after `t`, or else 0.
 * @param {number[]} times Rising.
 * @param {number} t
 */
export function indexAt(times, t) {
  return Math.max(times.findLastIndex((time) => time <= t + 1e-6), 0);
}
