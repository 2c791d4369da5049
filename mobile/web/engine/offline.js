// The page's side of offline-worker.js: it knows whether the app would open with no network, and tries until it would.
import { within } from "../page/timing.js";
import { Watched } from "../page/watched.js";
/** @import { Hitch, Holding } from "./offline-messages.js" */

/**
 * @typedef {object} Copy
 * @property {boolean} isReady
 * @property {Hitch | "refused" | "reopen" | null} [why] What has kept it from being ready. With none, it is being made.
 * @property {boolean} [lacksDemo]
 */

const WORKER = new URL("../offline-worker.js", import.meta.url);
const FIRST_WAIT_MS = 2000;
const LONGEST_WAIT_MS = 600_000;
const ANSWERS_MS = 30_000;
const DOWNLOADS_MS = 300_000; // a browser ends a service worker's task after about this long

/** Null until it has been looked at. */
export const copy = new Watched(/** @type {Copy | null} */ (null));

/** @type {Promise<void> | null} */
let trying = null;
/** @type {Copy["why"]} */
let why = null;
let [isListening, isUpToDate, isDueAgain] = [false, false, false];
let waitMs = FIRST_WAIT_MS;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;

/** After the first start, when the large files are in the browser's cache already. It ends when this try has. */
export function keepForOffline() {
  if (!isListening) listen();
  clearTimeout(timer);
  trying ??= tryOnce()
    .catch((error) => {
      // A browser refuses the worker on a certificate that it does not trust, and where site data is blocked.
      why = /Security|NotSupported/.test(error?.name) ? "refused" : error?.name === "TypeError" ? "network" : "storage";
      copy.value = { isReady: false, why };
      return false;
    })
    .then((isDone) => {
      if (isDueAgain || !isDone) timer = setTimeout(keepForOffline, isDueAgain ? 0 : waitMs);
      waitMs = isDone ? FIRST_WAIT_MS : Math.min(waitMs * 2, LONGEST_WAIT_MS);
      [trying, isDueAgain] = [null, false];
    });
  return trying;
}

function listen() {
  isListening = true;
  const tryNow = () => {
    isDueAgain = trying !== null;
    keepForOffline();
  };
  addEventListener("online", tryNow);
  // The browser may have cleared the copy while the page was away.
  document.addEventListener("visibilitychange", () => document.hidden || tryNow());
}

/** Returns whether nothing is left to do. */
async function tryOnce() {
  const workers = navigator.serviceWorker;
  if (!workers) throw new DOMException("", "NotSupportedError");
  // A worker that could not install says why, which may come before or after the news that it has failed.
  workers.onmessage = ({ data }) => {
    why = data.hitch;
    if (copy.value?.why) copy.value = { ...copy.value, why };
  };
  const known = await workers.getRegistration(WORKER);
  // Another site on this host may have a worker whose scope takes in this one.
  const registration = known?.active?.scriptURL === WORKER.href ? known : null;
  if (registration) {
    await look(registration, false);
    isUpToDate ||= await update(registration);
    return (await look(registration, true)) && isUpToDate;
  }
  if (!copy.value?.why) copy.value = { isReady: false };
  const fresh = await within(DOWNLOADS_MS, workers.register(WORKER));
  isUpToDate = await installed(fresh);
  if (isUpToDate) await look(fresh, false);
  else copy.value = { isReady: false, why: (why ??= "network") };
  return isUpToDate && look(fresh, true);
}

/**
 * The browser takes an update once the app is closed. Taking one under an open page can leave its requests unanswered.
 * @param {ServiceWorkerRegistration} registration
 */
const update = (registration) => within(ANSWERS_MS, registration.update()).then(() => installed(registration), () => false);

/**
 * Whether the build that is being fetched, if there is one, comes whole.
 * @param {ServiceWorkerRegistration} registration
 * @returns {Promise<boolean>}
 */
function installed({ installing, waiting, active }) {
  if (!installing) return Promise.resolve(Boolean(waiting ?? active));
  const hasEnded = () => (active ? installing.state !== "installing" : /activated|redundant/.test(installing.state));
  return new Promise((resolve) => installing.addEventListener("statechange", () => hasEnded() && resolve(installing.state !== "redundant")));
}

/**
 * A reload uses the active build and the next opening any that waits, so both must be whole.
 * @param {ServiceWorkerRegistration} registration
 * @param {boolean} mends
 * @returns {Promise<boolean>} Whether they lack nothing that can be fetched.
 */
async function look({ active, waiting }, mends) {
  const now = active && (await ask(active, mends));
  const next = waiting ? await ask(waiting, mends) : now;
  if (!next) throw new Error("The browser has dropped the worker");
  const isReady = next.isWhole && (now?.isWhole ?? true);
  if (isReady) why = null;
  else if (mends) why = next.isWhole ? "reopen" : (next.hitch ?? "storage");
  copy.value = { isReady, why, lacksDemo: (now ?? next).lacks.includes("demo.mp4") };
  return next.isWhole && !next.lacks.length;
}

/**
 * @param {ServiceWorker} worker
 * @param {boolean} mends
 * @returns {Promise<Holding>}
 */
function ask(worker, mends) {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ mends }, [port2]);
  const answered = new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
  return within(mends ? DOWNLOADS_MS : ANSWERS_MS, answered).finally(() => port1.close());
}
