// Runs the finder and the reader in ONNX Runtime.
import { expose, transfer } from "../../vendor/comlink.js";
import { env, InferenceSession, Tensor } from "../../vendor/ort.js";
import { download } from "./download.js";

/**
 * @typedef {{network: string, shape: number[], values: Float32Array<ArrayBuffer>}} Question
 * @typedef {{shape: readonly number[], values: Float32Array<ArrayBuffer>}} Answer
 */

/** @type {Record<string, InferenceSession>} */
const sessions = {};

export const networks = {
  /**
   * @param {string[]} files The runtime, and then each network.
   * @param {(bytes: number) => void} count
   */
  async start(files, count) {
    const [runtime, ...weights] = await Promise.all(files.map((name) => download(name, count)));
    Object.assign(env.wasm, { numThreads: 1, wasmBinary: runtime }); // threads would need special headers
    for (const [n, model] of weights.entries()) {
      sessions[files[n + 1].split(".")[0]] = await InferenceSession.create(model, { logSeverityLevel: 3 });
    }
    delete env.wasm.wasmBinary;
  },

  /** @param {Question[]} questions */
  async answer(questions) {
    /** @type {Answer[]} */
    const answers = [];
    for (const { network, shape, values } of questions) {
      const [output] = Object.values(await sessions[network].run({ picture: new Tensor(values, shape) }));
      answers.push({ shape: output.dims.slice(1), values: /** @type {Answer["values"]} */ (output.data) });
    }
    return transfer(
      answers,
      answers.map((answer) => answer.values.buffer),
    );
  },
};

expose(networks);
