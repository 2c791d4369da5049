// Times the networks on a worker of the check's own, since the referee's may never have started.
/** @import { Remote } from "../../vendor/comlink.js" */
/** @import { Finding, Trial } from "../../page/check/check.js" */
/** @import { timeALook } from "./speed-worker.js" */
import { cause } from "../../page/check/standing.js";
import { wrap } from "../../vendor/comlink.js";

const SLOW_MS = 20; // a third of the speed of a computer that keeps up
const TOO_SLOW_MS = 60; // an estimate

/** @type {Trial} */
export const SPEED = {
  name: "Reading speed",
  async run({ front, signal }) {
    // One more worker takes time and memory, and a phone that runs out of memory closes the page.
    const [shown, hasStopped] = [front.window.value, front.trouble.value?.isFinal];
    if (!hasStopped && !shown) return { found: "Not tried while the referee is starting.", state: "untried" };
    if (!hasStopped && shown?.stays_awake && shown.screen.name !== "CameraSetup") {
      return { found: "Not tried during a match, which needs the phone's time and memory. Check again from Home.", state: "untried" };
    }
    return timeOnAWorker(signal).then(speedOf, (error) => failure(error, !hasStopped));
  },
};

/**
 * @param {number} ms For one look.
 * @returns {Finding}
 */
export function speedOf(ms) {
  const advice = "Turn off Low Power Mode or battery saving, close other apps, and let a hot phone cool.";
  const limit =
    ms > TOO_SLOW_MS
      ? `This phone is too slow to follow quick play, and many calls will be missed. ${advice} Or let a computer referee, with this phone as its camera.`
      : ms > SLOW_MS && `The cards will be read less often, so a quick one may be missed. ${advice}`;
  return { found: `One look at the table takes ${Math.ceil(ms)} ms. Up to ${SLOW_MS} is quick enough.`, limits: [limit] };
}

/**
 * @param {unknown} error
 * @param {boolean} isRunning Whether the referee is, and so its own networks have started.
 * @returns {Finding}
 */
function failure(error, isRunning) {
  const facts = cause(error);
  if (isRunning) return { found: "Not timed, because a second card reader would not start beside the referee's own.", state: "untried", facts };
  const [found, advice] = /^download/.test(facts)
    ? ["The card reader could not be downloaded.", "Check the connection, and start again."]
    : /memory|allocat/i.test(facts)
      ? ["There is not enough memory for the card reader.", "Close other tabs and apps, and start again."]
      : ["The card reader would not start.", "Update the phone or its browser, turn off Lockdown Mode for this site, or try another browser."];
  return { found, limits: [`No calls can be made. ${advice}`], state: "failed", facts };
}

/**
 * The median, in milliseconds.
 * @param {AbortSignal} signal
 * @returns {Promise<number>}
 */
function timeOnAWorker(signal) {
  const worker = new Worker(new URL("speed-worker.js?check", import.meta.url), { type: "module", name: "check" });
  /** @type {Remote<typeof timeALook>} */
  const time = wrap(worker);
  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", reject);
    worker.onerror = ({ message }) => reject(message || "download: the worker's files could not be loaded");
    time().then(resolve, reject);
  }).finally(() => worker.terminate());
}
