// Hands the referee's questions to two workers that run the networks. One has the finder, and the other has the reader.
import { transfer, wrap } from "../../vendor/comlink.js";
import { download } from "./download.js";
/** @import { Remote } from "../../vendor/comlink.js" */
/** @import { Batch, networks } from "./networks-worker.js" */

/** @typedef {Batch & {network: string}} Question */

export const NETWORK_FILES = ["vendor/ort.wasm.gz", "finder.onnx.gz", "reader.onnx.gz"];
const SHARED_FROM = 4; // crops. With that many, the finder's worker reads half of them
const LARGEST_BATCH = 8; // a larger one is no quicker, and its memory would never be given back

/**
 * @param {string} name
 * @param {Promise<[ArrayBuffer, Record<string, ArrayBuffer>]>} files
 */
async function startWorker(name, files) {
  const worker = new Worker(new URL("networks-worker.js", import.meta.url), { type: "module", name });
  /** @type {Remote<typeof networks>} */
  const remote = wrap(worker);
  await new Promise((resolve, reject) => {
    worker.onerror = (event) => reject(new Error(event.message ?? "the networks could not be loaded"));
    files.then((loaded) => remote.start(...loaded)).then(resolve, reject);
  });
  return { ask: remote.answer }; // a bare proxy would be taken for a promise
}

/** @param {(bytes: number) => void} count */
export async function startNetworks(count) {
  const files = Promise.all(NETWORK_FILES.map((name) => download(name, count)));
  const [{ ask: finding }, { ask: reading }] = await Promise.all([
    startWorker("finder", files.then(([runtime, finder, reader]) => [runtime, { finder, reader }])),
    startWorker("reader", files.then(([runtime, , reader]) => [runtime, { reader }])),
  ]);
  return async (/** @type {Question[]} */ questions) => {
    const crops = questions.filter((question) => question.network === "reader");
    const size = crops.length < SHARED_FROM ? crops.length : Math.min(Math.ceil(crops.length / 2), LARGEST_BATCH);
    const jobs = questions.filter((question) => question.network !== "reader").map((one) => ({ ask: finding, batch: [one] }));
    for (let n = 0; crops.length; n++) jobs.push({ ask: n % 2 ? finding : reading, batch: crops.splice(0, size) });
    /** @type {Map<Question, Batch>} */
    const answers = new Map();
    const work = async (/** @type {(typeof jobs)[0]} */ { ask, batch }) => {
      const asked = joined(batch);
      const { shape, values } = await ask(batch[0].network, transfer(asked, [asked.values.buffer]));
      const each = values.length / batch.length;
      batch.forEach((one, n) => answers.set(one, { shape: shape.slice(1), values: values.subarray(n * each, (n + 1) * each) }));
    };
    await Promise.all(jobs.map(work));
    return questions.map((question) => answers.get(question));
  };
}

/** @param {Batch[]} batch */
function joined(batch) {
  const [{ shape, values: first }] = batch;
  if (batch.length === 1) return { shape, values: first };
  const values = new Float32Array(first.length * batch.length);
  batch.forEach((one, n) => values.set(one.values, n * first.length));
  return { shape: [batch.length, ...shape.slice(1)], values };
}
