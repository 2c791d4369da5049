// Runs the finder and the readers in ONNX Runtime.
import { expose } from "../../vendor/comlink.js";
import * as runtime from "../../vendor/ort.js";
import { loadWith } from "./loading.js";
import { run } from "./running.js";
import { sweep } from "./sweeping.js";
/** @import { Batch } from "./running.js" */

/** @type {Record<string, runtime.InferenceSession>} */
const sessions = {};

export const networks = {
  /**
   * @param {WebAssembly.Module} module
   * @param {Record<string, ArrayBuffer>} models
   */
  async start(module, models) {
    runtime.env.wasm.numThreads = 1; // threads would need special headers
    await loadWith(module, async () => {
      for (const [name, model] of Object.entries(models)) {
        sessions[name] = await runtime.InferenceSession.create(model, { logSeverityLevel: 3, enableCpuMemArena: true });
      }
    });
  },

  /**
   * @param {string} network
   * @param {Batch} batch
   */
  answer(network, batch) {
    sweep();
    return run(runtime, sessions[network], batch);
  },
};

addEventListener("message", ({ ports }) => expose(networks, ports[0]));
