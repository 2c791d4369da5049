/**
 * Rejects with a TimeoutError if the promise has not settled in time.
 * @template T
 * @param {number} ms
 * @param {Promise<T>} promise
 * @returns {Promise<T>}
 */
export function within(ms, promise) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new DOMException(`No answer in ${ms / 1000} s`, "TimeoutError")), ms);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** @param {number[]} values */
export const median = (values) => values.toSorted((one, other) => one - other)[values.length >> 1];

/**
 * How many milliseconds the work usually takes.
 * @param {() => Promise<unknown>} work
 * @param {number} turns It is done that many times, and then again until `forMs` have passed.
 */
export async function timed(work, turns, forMs = 0) {
  const times = [];
  const until = performance.now() + forMs;
  while (times.length < turns || performance.now() < until) {
    const began = performance.now();
    await work();
    times.push(performance.now() - began);
  }
  return median(times);
}
