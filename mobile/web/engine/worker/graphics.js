// Tries the finder on the graphics chip. It is used only if it answers as the processor does, and sooner.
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
  const ask = (batch) =>
    new Promise((resolve, reject) => {
      const timer = setTimeout(reject, patienceMs, new Error("The graphics chip does not answer"));
      remote.answer(batch).then(resolve, reject).finally(() => clearTimeout(timer));
    });
  try {
    /** @type {number} */
    const apart = await new Promise((resolve, reject) => {
      worker.onerror = reject;
      remote.start(sample).then(resolve, reject);
    });
    const [ms, processorMs] = [await medianMs(ask, sample), await medianMs(processor, sample)];
    return { ask, stop, apart, ms, processorMs, isBetter: apart <= MOST_APART && ms <= processorMs * WORTH_IT };
  } catch (error) {
    stop();
    throw error;
  }
}

/**
 * @param {Ask} ask
 * @param {Batch} sample
 */
async function medianMs(ask, sample) {
  const times = [];
  while (times.length < TURNS) {
    const began = performance.now();
    await ask(sample);
    times.push(performance.now() - began);
  }
  return times.sort((a, b) => a - b)[TURNS >> 1];
}
