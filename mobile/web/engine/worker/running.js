// One run of a network, in either of ONNX Runtime's builds.
import { transfer } from "../../vendor/comlink.js";
/** @import * as Runtime from "../../vendor/ort.js" */

/**
 * Pictures for one network, or what it made of them. The first number of the shape is how many.
 * @typedef {{shape: readonly number[], values: Float32Array<ArrayBuffer>}} Batch
 */

/**
 * The pictures' buffer goes back with the answer, to be filled again.
 * @param {typeof Runtime} runtime
 * @param {Runtime.InferenceSession} session
 * @param {Batch} batch
 * @returns {Promise<Batch & {spare: ArrayBuffer}>}
 */
export async function run({ Tensor }, session, { shape, values }) {
  const [output] = Object.values(await session.run({ picture: new Tensor(values, shape) }));
  const made = /** @type {Batch["values"]} */ (output.data);
  return transfer({ shape: output.dims, values: made, spare: values.buffer }, [made.buffer, values.buffer]);
}
