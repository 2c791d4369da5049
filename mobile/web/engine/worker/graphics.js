// Tries the finder on the graphics chip. It is used only if it answers as the processor does, and sooner.
import { timed, within } from "../../page/timing.js";
import { wrap } from "../../vendor/comlink.js";
/** @import { Remote } from "../../vendor/comlink.js" */
/** @import { graphics } from "./graphics-worker.js" */
/** @import { Batch } from "./running.js" */

/** @typedef {(batch: Batch) => Promise<Batch>} Ask */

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
 * @param {Ask} processor
 * @param {Batch} sample
 */
export async function tryGraphics(processor, sample, patienceMs = PATIENCE_MS) {
  const worker = new Worker(new URL("graphics-worker.js", import.meta.url), { type: "module", name: "graphics" });
  /** @type {Remote<typeof graphics>} */
  const remote = wrap(worker);
  const stop = () => worker.terminate();
  /** @type {Ask} */
  const ask = (batch) => within(patienceMs, remote.answer(batch));
  try {
    /** @type {number} */
    const apart = await new Promise((resolve, reject) => {
      worker.onerror = reject;
      remote.start(sample).then(resolve, reject);
    });
    const [ms, processorMs] = [await timed(() => ask(sample), TURNS), await timed(() => processor(sample), TURNS)];
    return { ask, stop, apart, ms, processorMs, isBetter: apart <= MOST_APART && ms <= processorMs * WORTH_IT };
  } catch (error) {
    stop();
    throw error;
  }
}
