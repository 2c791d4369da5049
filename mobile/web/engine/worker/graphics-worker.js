// Runs the finder on WebGPU, in floats. This build of ONNX Runtime needs JSPI.
import { expose } from "../../vendor/comlink.js";
import * as runtime from "../../vendor/ort-gpu.js";
import { compile, download } from "./download.js";
import { loadWith } from "./loading.js";
import { run } from "./running.js";
/** @import { Batch } from "./running.js" */

/** @type {runtime.InferenceSession} */
let session;

export const graphics = {
  /**
   * How far its answer is from the processor's, at most. Drivers differ, and a wrong outline could be a false call.
   * @param {Batch} sample
   */
  async start(sample) {
    const [module, model] = await Promise.all([compile("vendor/ort-gpu.wasm.gz", () => {}), download("finder-gpu.onnx.gz", () => {})]);
    runtime.env.wasm.numThreads = 1;
    const create = (/** @type {string} */ provider) =>
      runtime.InferenceSession.create(model, { logSeverityLevel: 3, executionProviders: [provider] });
    session = await loadWith(module, () => create("webgpu"));
    const processor = await create("wasm");
    const { values: found } = await run(runtime, session, structuredClone(sample));
    const { values: right } = await run(runtime, processor, sample);
    await processor.release();
    return right.reduce((most, value, n) => Math.max(most, Math.abs(value - found[n])), 0);
  },

  /** @param {Batch} batch */
  answer: (batch) => run(runtime, session, batch),
};

expose(graphics);
