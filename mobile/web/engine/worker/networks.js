// Hands the referee's questions to two workers that run the networks. One has the finder, and the other has the readers.
import { transfer, wrap } from "../../vendor/comlink.js";
import { compile, download } from "./download.js";
import { hasGraphics, tryGraphics } from "./graphics.js";
import { Spares } from "./spares.js";
/** @import { Remote } from "../../vendor/comlink.js" */
/** @import { networks } from "./networks-worker.js" */
/** @import { Batch } from "./running.js" */

/** @typedef {Batch & {network: string}} Question Its values are Python's own, and good only until Python runs again. */
/** @typedef {Remote<typeof networks>["answer"]} Answering */

export const NETWORK_FILES = ["vendor/ort.wasm.gz", "finder.onnx.gz", "reader.onnx.gz", "index.onnx.gz"];
const LARGEST_BATCH = 8; // a larger one is no quicker, and its memory would never be given back

export class Networks {
  /** @type {Awaited<ReturnType<typeof tryGraphics>> | null} */
  graphics = null;
  #finding;
  #reading;
  #hasTried = false;
  #spares = new Spares();
  /** @type {ArrayBuffer[]} */
  #lent = [];

  /**
   * @param {Answering} finding
   * @param {Answering} reading
   */
  constructor(finding, reading) {
    this.#finding = finding;
    this.#reading = reading;
  }

  /**
   * @param {MessagePort[]} ports
   * @param {(bytes: number) => void} count
   */
  static async start(ports, count) {
    const [runtime, ...models] = NETWORK_FILES;
    const [module, finder, reader, index] = await Promise.all([compile(runtime, count), ...models.map((name) => download(name, count))]);
    /** @type {Remote<typeof networks>[]} */
    const [finding, reading] = ports.map((port) => wrap(port));
    await Promise.all([finding.start(module, { finder, reader }), reading.start(module, { reader, index })]);
    return new Networks(finding.answer, reading.answer);
  }

  /**
   * The finder's worker reads half of the crops. The answers are good until the next questions.
   * @param {Question[]} questions
   */
  async ask(questions) {
    for (const buffer of this.#lent.splice(0)) this.#spares.give(buffer);
    const crops = questions.filter(({ network }) => network === "reader");
    const size = Math.min(Math.ceil(crops.length / 2), LARGEST_BATCH);
    /** @type {Map<Question, Batch>} */
    const answers = new Map();
    const work = async (/** @type {Answering} */ answering, /** @type {Question[]} */ batch) => {
      const { shape, values } = await this.#run(answering, batch[0].network, this.#joined(batch));
      this.#lent.push(values.buffer);
      const each = values.length / batch.length;
      batch.forEach((one, n) => answers.set(one, { shape: shape.slice(1), values: values.subarray(n * each, (n + 1) * each) }));
    };
    const jobs = questions.filter(({ network }) => network === "finder").map((one) => work(this.#finding, [one]));
    const corners = questions.filter(({ network }) => network === "index");
    while (corners.length) jobs.push(work(this.#reading, corners.splice(0, LARGEST_BATCH)));
    for (let n = 0; crops.length; n++) jobs.push(work(n % 2 ? this.#finding : this.#reading, crops.splice(0, size)));
    await Promise.all(jobs);
    return questions.map((question) => /** @type {Batch} */ (answers.get(question)));
  }

  /**
   * @param {Answering} answering
   * @param {string} network
   * @param {Batch} batch
   */
  async #run(answering, network, batch) {
    if (network === "finder" && !this.#hasTried) this.#tryGraphics(structuredClone(batch)).catch(() => {});
    if (network === "finder" && this.graphics) {
      try {
        return await this.graphics.ask(batch);
      } catch {
        this.graphics?.stop(); // a phone may take the chip away at any time
        this.graphics = null;
      }
    }
    return answering(network, transfer(batch, [batch.values.buffer]));
  }

  /** @param {Batch} sample */
  async #tryGraphics(sample) {
    this.#hasTried = true;
    if (!(await hasGraphics())) return;
    const tried = await tryGraphics((batch) => this.#finding("finder", batch), sample);
    if (tried.isBetter) this.graphics = tried;
    else tried.stop();
  }

  /** @param {Batch[]} batch */
  #joined(batch) {
    const [{ shape, values: first }] = batch;
    const bytes = first.byteLength * batch.length;
    const values = new Float32Array(this.#spares.take(bytes), 0, bytes / 4);
    batch.forEach((one, n) => values.set(one.values, n * first.length));
    return { shape: [batch.length, ...shape.slice(1)], values };
  }
}
