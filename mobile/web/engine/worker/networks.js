// Hands the referee's questions to the workers that run the networks.
import { proxy, transfer, wrap } from "../../vendor/comlink.js";
/** @import { Remote } from "../../vendor/comlink.js" */
/** @import { networks, Question } from "./networks-worker.js" */

export const NETWORK_FILES = ["vendor/ort.wasm.gz", "finder.onnx.gz", "reader.onnx.gz"];

/** @param {(bytes: number) => void} count */
async function startWorker(count) {
  const worker = new Worker(new URL("networks-worker.js", import.meta.url), { type: "module" });
  /** @type {Remote<typeof networks>} */
  const remote = wrap(worker);
  await new Promise((resolve, reject) => {
    worker.onerror = (event) => reject(new Error(event.message ?? "the networks could not be loaded"));
    remote.start(NETWORK_FILES, proxy(count)).then(resolve, reject);
  });
  return { remote };
}

/** @param {(bytes: number) => void} count */
export async function startNetworks(count) {
  const { remote } = await startWorker(count);
  return (/** @type {Question[]} */ questions) =>
    remote.answer(
      transfer(
        questions,
        questions.map((question) => question.values.buffer),
      ),
    );
}
