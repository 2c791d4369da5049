// One run of a network, in either of ONNX Runtime's builds.
import { transfer } from "../../vendor/comlink.js";
/** @import * as Runtime from "../../vendor/ort.js" */

/**
 * Pictures for one network, or what it made of them. The first number of the shape is how many.
 * @typedef {{shape: readonly number[], values: Float32Array<ArrayBuffer>}} Batch
 */

/**
 * The answer goes back in the pictures' buffer, to be filled again.
 * @param {typeof Runtime} runtime
 * @param {Runtime.InferenceSession} session
 * @param {Batch} batch
 * @returns {Promise<Batch>}
 */
export async function run({ Tensor }, session, { shape, values }) {
  const [output] = Object.values(await session.run({ picture: new Tensor(values, shape) }));
  const made = /** @type {Batch["values"]} */ (output.data);
  values.set(made);
  return transfer({ shape: output.dims, values: values.subarray(0, made.length) }, [values.buffer]);
}
