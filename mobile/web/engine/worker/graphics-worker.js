// Runs the finder on WebGPU, in floats. This build of ONNX Runtime needs JSPI.
import { expose, transfer } from "../../vendor/comlink.js";
import * as runtime from "../../vendor/ort-gpu.js";
import { compile, download } from "./download.js";
import { loadWith } from "./loading.js";
import { sweep } from "./sweeping.js";
/** @import { Answer } from "./engine.js" */
/** @import { Picture } from "./graphics.js" */

/** @type {runtime.InferenceSession} */
let session;
let planes = new Float32Array();

export const graphics = {
  /**
   * How far its answer is from the processor's, at most. Drivers differ, and a wrong outline could be a false call.
   * @param {Picture} sample
   */
  async start(sample) {
    const [module, model] = await Promise.all([compile("vendor/ort-gpu.wasm.gz", () => {}), download("finder-gpu.onnx.gz", () => {})]);
    runtime.env.wasm.numThreads = 1;
    const create = (/** @type {string} */ provider) =>
      runtime.InferenceSession.create(model, { logSeverityLevel: 3, executionProviders: [provider] });
    session = await loadWith(module, () => create("webgpu"));
    const processor = await create("wasm");
    const { values: found } = await run(session, sample);
    const { values: right } = await run(processor, sample);
    await processor.release();
    return right.reduce((most, value, n) => Math.max(most, Math.abs(value - found[n])), 0);
  },

  /** @param {Picture} picture */
  answer(picture) {
    sweep();
    return run(session, picture);
  },
};

/**
 * @param {runtime.InferenceSession} network
 * @param {Picture} picture
 * @returns {Promise<Answer>}
 */
async function run(network, { shape: [height, width], pixels }) {
  fillPlanes(pixels);
  const [{ dims, data }] = Object.values(await network.run({ picture: new runtime.Tensor(planes, [1, 3, height, width]) }));
  const values = /** @type {Answer["values"]} */ (data);
  return transfer({ shape: dims.slice(1), values }, [values.buffer]);
}

/**
 * As `planes` in referee/vision/coding.py.
 * @param {Uint8Array} pixels
 */
function fillPlanes(pixels) {
  if (planes.length !== pixels.length) planes = new Float32Array(pixels.length);
  const count = pixels.length / 3;
  let [mean, spread] = [0, 0];
  for (let colour = 0; colour < 3; colour++) {
    let [sum, squares] = [0, 0];
    for (let n = 0; n < count; n++) {
      const level = (planes[colour * count + n] = pixels[3 * n + colour]);
      sum += level;
      squares += level * level;
    }
    mean += sum / count / 3;
    spread += Math.sqrt(Math.max(squares / count - (sum / count) ** 2, 0)) / 3;
  }
  const gain = 1 / (spread + 12);
  for (let n = 0; n < planes.length; n++) planes[n] = (planes[n] - mean) * gain;
}

expose(graphics);
