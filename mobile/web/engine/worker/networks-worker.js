// Runs the finder and the reader in ONNX Runtime.
import { expose, transfer } from "../../vendor/comlink.js";
import { env, InferenceSession, Tensor } from "../../vendor/ort.js";

/**
 * Pictures for one network, or what it made of them. The first number of the shape is how many.
 * @typedef {{shape: readonly number[], values: Float32Array<ArrayBuffer>}} Batch
 */

/** @type {Record<string, InferenceSession>} */
const sessions = {};

export const networks = {
  /**
   * @param {ArrayBuffer} runtime
   * @param {Record<string, ArrayBuffer>} models
   */
  async start(runtime, models) {
    Object.assign(env.wasm, { numThreads: 1, wasmBinary: runtime }); // threads would need special headers
    for (const [name, model] of Object.entries(models)) {
      sessions[name] = await InferenceSession.create(model, { logSeverityLevel: 3, enableCpuMemArena: true });
    }
    delete env.wasm.wasmBinary;
  },

  /**
   * @param {string} network
   * @param {Batch} batch
   * @returns {Promise<Batch>}
   */
  async answer(network, { shape, values }) {
    const [output] = Object.values(await sessions[network].run({ picture: new Tensor(values, shape) }));
    const made = /** @type {Batch["values"]} */ (output.data);
    return transfer({ shape: output.dims, values: made }, [made.buffer]);
  },
};

expose(networks);
