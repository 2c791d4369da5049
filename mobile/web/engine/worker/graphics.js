// Tries the finder on the graphics chip. It is used only if it answers as the processor does, and sooner.
import { timed, within } from "../../page/timing.js";
import { wrap } from "../../vendor/comlink.js";
/** @import { Remote } from "../../vendor/comlink.js" */
/** @import { graphics } from "./graphics-worker.js" */
/** @import { Answer } from "./engine.js" */

/** @typedef {{shape: readonly number[], pixels: Uint8Array<ArrayBuffer>}} Picture BGR. Its shape is height, width and 3. */

const MOST_APART = 0.01;
const WORTH_IT = 0.7; // of the processor's time
const TURNS = 7;
const PATIENCE_MS = 2000;

/** One that is only imitated in software is not worth the download. */
export async function hasGraphics() {
  const adapter = "Suspending" in WebAssembly ? await navigator.gpu?.requestAdapter() : null;
  return Boolean(adapter && !adapter.info.isFallbackAdapter);
}

/**
 * @param {number} processorMs
 * @param {Picture} sample
 */
export async function tryGraphics(processorMs, sample, patienceMs = PATIENCE_MS) {
  const worker = new Worker(new URL("graphics-worker.js", import.meta.url), { type: "module", name: "graphics" });
  /** @type {Remote<typeof graphics>} */
  const remote = wrap(worker);
  const stop = () => worker.terminate();
  /** @type {(picture: Picture) => Promise<Answer>} */
  const ask = (picture) => within(patienceMs, remote.answer(picture));
  try {
    /** @type {number} */
    const apart = await new Promise((resolve, reject) => {
      worker.onerror = reject;
      remote.start(sample).then(resolve, reject);
    });
    const ms = await timed(() => ask(sample), TURNS);
    return { ask, stop, apart, ms, processorMs, isBetter: apart <= MOST_APART && ms <= processorMs * WORTH_IT };
  } catch (error) {
    stop();
    throw error;
  }
}
