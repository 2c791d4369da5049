// Answers the referee's questions on its own thread, since a trip to another would cost about as much as reading a card.
// Only a slow finder is sent away, to the graphics chip.
import { median } from "../../page/timing.js";
import { Engine } from "./engine.js";
import { hasGraphics, tryGraphics } from "./graphics.js";
/** @import { Answer } from "./engine.js" */
/** @import { Picture } from "./graphics.js" */

/** @typedef {Picture & {network: string}} Question Its pixels are Python's own, and good only until Python runs again. */

export { NETWORK_FILES } from "./engine.js";
const TIMED_LOOKS = 60;
const QUICK_MS = 8; // a graphics chip could save too little of this to be worth its download and its memory

export class Networks {
  /** @type {Awaited<ReturnType<typeof tryGraphics>> | null} */
  graphics = null;
  #engine;
  #answers = new Float32Array();
  /** @type {number[]} */
  #finderTimes = [];

  /** @param {Engine} engine */
  constructor(engine) {
    this.#engine = engine;
  }

  /** @param {(bytes: number) => void} count */
  static async start(count) {
    return new Networks(await Engine.start(count));
  }

  /** What the finder usually takes on the processor. */
  get finderMs() {
    return median(this.#finderTimes);
  }

  /**
   * The answers are good until the next questions.
   * @param {Question[]} questions
   * @returns {Promise<Answer[]>}
   */
  async ask(questions) {
    const size = questions.reduce((sum, { network }) => sum + this.#engine.sizeOf(network), 0);
    if (this.#answers.length < size) this.#answers = new Float32Array(size);
    const mayWait = this.graphics && questions.some(({ network }) => network === "finder");
    const answers = [];
    let at = 0;
    for (const question of mayWait ? questions.map(copied) : questions) {
      const { shape, values } = (mayWait && (await this.#onGraphics(question))) || this.#onProcessor(question);
      this.#answers.set(values, at);
      answers.push({ shape, values: this.#answers.subarray(at, (at += values.length)) });
    }
    return answers;
  }

  /** @param {Question} question */
  async #onGraphics(question) {
    try {
      return question.network === "finder" ? await this.graphics?.ask(question) : null;
    } catch {
      this.graphics?.stop(); // a phone may take the chip away at any time
      return (this.graphics = null);
    }
  }

  /** @param {Question} question */
  #onProcessor(question) {
    const began = performance.now();
    const answer = this.#engine.answer(question.network, question.pixels);
    if (question.network === "finder" && this.#finderTimes.length < TIMED_LOOKS) {
      this.#finderTimes.push(performance.now() - began);
      if (this.#finderTimes.length === TIMED_LOOKS) this.#tryGraphics(copied(question)).catch(() => {});
    }
    return answer;
  }

  /** @param {Picture} sample */
  async #tryGraphics(sample) {
    if (this.finderMs <= QUICK_MS || !(await hasGraphics())) return;
    const tried = await tryGraphics(this.finderMs, sample);
    if (tried.isBetter) this.graphics = tried;
    else tried.stop();
  }
}

/** @param {Question} question */
const copied = (question) => ({ ...question, pixels: question.pixels.slice() });
