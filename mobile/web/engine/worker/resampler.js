// A video's sound at the referee's 16 kHz. A knock is told by its high notes, so they are filtered, not averaged.

const RATE = 16000;
const LOBES = 8;
const PHASES = 64;

export class Resampler {
  #kept = new Float32Array(0);
  #at = 0; // where in those the next sample lies
  #rate;
  #reach;
  /** @type {Float32Array[]} */
  #filters;

  /** @param {number} rate */
  constructor(rate) {
    const width = Math.max(rate / RATE, 1);
    const sinc = (/** @type {number} */ x) => (x ? Math.sin(Math.PI * x) / (Math.PI * x) : 1);
    const reach = Math.ceil(LOBES * width);
    this.#rate = rate;
    this.#reach = this.#at = reach;
    this.#filters = Array.from({ length: PHASES }, (_, phase) =>
      Float32Array.from({ length: 2 * reach }, (_, tap) => {
        const x = (tap + 1 - reach - phase / PHASES) / width;
        return Math.abs(x) < LOBES ? (sinc(x) * sinc(x / LOBES)) / width : 0;
      }),
    );
  }

  /**
   * @param {number} t Of the first of those samples.
   * @param {Float32Array} samples
   */
  take(t, samples) {
    const all = new Float32Array(this.#kept.length + samples.length);
    all.set(this.#kept);
    all.set(samples, this.#kept.length);
    const [step, reach] = [this.#rate / RATE, this.#reach];
    const start = t + (this.#at - this.#kept.length) / this.#rate;
    const made = new Float32Array(Math.max(Math.ceil((all.length - reach - 1 - this.#at) / step), 0));
    for (let n = 0; n < made.length; n++, this.#at += step) {
      const whole = Math.floor(this.#at);
      const filter = this.#filters[Math.floor((this.#at - whole) * PHASES)];
      let sum = 0;
      for (let tap = 0; tap < filter.length; tap++) sum += filter[tap] * all[whole + 1 - reach + tap];
      made[n] = sum;
    }
    const used = Math.floor(this.#at) - reach;
    [this.#kept, this.#at] = [all.slice(used), this.#at - used];
    return { t: start, end: start + made.length / RATE, samples: made };
  }
}
