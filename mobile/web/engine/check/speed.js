// Times the networks on a worker of the check's own, since the referee's may never have started.
/** @import { Remote } from "../../vendor/comlink.js" */
/** @import { Finding, Trial } from "../../page/check/check.js" */
/** @import { networks } from "../worker/networks-worker.js" */
import { cause } from "../../page/check/standing.js";
import { timed } from "../../page/timing.js";
import { wrap } from "../../vendor/comlink.js";
import { compile, download } from "../worker/download.js";
import { SHAPES } from "./shapes.js";

const CARDS = 2; // that each of the referee's two workers reads in a busy look at the table
const WARMS_MS = 1000; // the browser compiles the code a second time once it is hot
const LASTS_MS = 2500;
const FEWEST_TURNS = 3;
const SLOW_MS = 35; // a little under half the speed of a computer that barely keeps up
const TOO_SLOW_MS = 100; // an estimate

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
    return timeALook(signal).then(speedOf, (error) => failure(error, !hasStopped));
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
function timeALook(signal) {
  const worker = new Worker(new URL("../worker/networks-worker.js?check", import.meta.url), { type: "module", name: "check" });
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(port1, [port1]);
  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", reject);
    worker.onerror = ({ message }) => reject(message || "download: the worker's files could not be loaded");
    looks(wrap(port2)).then(resolve, reject);
  }).finally(() => {
    worker.terminate();
    port2.close();
  });
}

/** @param {Remote<typeof networks>} remote */
async function looks(remote) {
  const ignore = () => {};
  const [module, finder, reader] = await Promise.all([compile("vendor/ort.wasm.gz", ignore), download("finder.onnx.gz", ignore), download("reader.onnx.gz", ignore)]);
  await remote.start(module, { finder, reader });
  const batch = (/** @type {number[]} */ ...shape) => ({ shape, values: new Float32Array(shape.reduce((a, b) => a * b)).map((_, n) => Math.sin(n)) });
  const [table, cards] = [batch(1, ...SHAPES.finder), batch(CARDS, ...SHAPES.reader)];
  const look = async () => {
    await remote.answer("finder", table);
    await remote.answer("reader", cards);
  };
  await timed(look, FEWEST_TURNS, WARMS_MS);
  return timed(look, FEWEST_TURNS, LASTS_MS);
}
