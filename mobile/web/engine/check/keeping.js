// The trials of what the browser keeps: the matches, and the app's own files.
/** @import { Trial } from "../../page/check/check.js" */
import { cause } from "../../page/check/standing.js";
import { within } from "../../page/timing.js";
import { worded } from "../offline-note.js";
import { copy, keepForOffline } from "../offline.js";
import { resultOf } from "../worker/connection.js";

const DATABASE = "spit-referee check"; // the matches' own is never opened
const BYTES = 2e6;
const ANSWERS_MS = 15_000;
const SLOW_MS = 2000;
const ROOMY_MB = 500;
const COPIES_MS = 10_000;

/** @type {Trial} */
export const STORAGE = {
  name: "Storage",
  async run() {
    const bytes = new Uint8Array(BYTES).map(() => Math.random() * 256); // so that they cannot be compressed
    let takesLogs = false;
    let ms;
    try {
      await navigator.locks.query(); // with no locks, the referee stores nothing
      await within(ANSWERS_MS, writeAndRead(bytes.slice(0, 1000), false));
      takesLogs = true;
      ms = await within(ANSWERS_MS, writeAndRead(bytes, true));
    } catch (error) {
      const name = error instanceof Error ? error.name : "";
      if (takesLogs && name !== "QuotaExceededError") {
        const limits = ["Replays will be lost when the page is closed. If this tab is private, use one that is not."];
        return { found: "It takes calls, but not replays.", limits, facts: cause(error) };
      }
      const [found, advice] =
        name === "QuotaExceededError"
          ? ["It is full.", "Export or delete some matches under Storage, or make room on the phone."]
          : name === "TimeoutError" || name === "UnknownError"
            ? ["It does not answer as it should.", "Close the browser fully, and open the app again."]
            : ["The browser refuses it.", "Use a tab that is not private, and allow site data for this site."];
      return { found, limits: [`Matches will be refereed, but may not be saved. ${advice}`], state: "failed", facts: cause(error) };
    }
    const { quota, usage = 0 } = (await navigator.storage?.estimate?.().catch(() => null)) ?? {};
    const freeMb = quota === undefined ? null : Math.max(Math.round((quota - usage) / 1e6), 0);
    const isKept = await navigator.storage?.persisted?.().catch(() => false);
    const limits = [
      freeMb !== null && freeMb < ROOMY_MB && `Only ${freeMb} MB are left, so replays may not be kept. Delete some under Storage, or make room on the phone.`,
      ms > SLOW_MS && "It is slow, so the last replays may be lost if the page is closed at once. Wait a moment before you close it.",
      !isKept && "The browser may clear your matches when it needs room, or after a week away. Add this page to the home screen, and export the matches that matter.",
    ];
    // Browsers may claim more room than the phone has, so a large figure is not shown as a promise.
    const facts = `${Math.round(usage / 1e6)} MB used, ${freeMb ?? "unknown"} MB more allowed, ${BYTES / 1e6} MB written and read in ${Math.round(ms)} ms`;
    return { found: "Matches can be saved.", limits, facts };
  },
};

/** @type {Trial} */
export const OFFLINE = {
  name: "Offline copy",
  async run() {
    const hasEnded = await within(COPIES_MS, keepForOffline()).then(() => true, () => false);
    const now = copy.value ?? { isReady: false };
    const { headline, advice } = worded(now);
    if (now.isReady) return { found: `${headline}.` };
    if (!advice) return { found: "It is still being saved.", limits: ["Stay connected until Home says “Ready for offline use”."] };
    return { found: `${headline}.`, limits: [`The app will not open without a connection. ${advice}`], facts: `${now.why}${hasEnded ? "" : ", trying again"}` };
  },
};

/**
 * Returns the milliseconds that it took.
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {boolean} asFile As a replay is stored, which WebKit refuses in a private tab.
 */
async function writeAndRead(bytes, asFile) {
  const opening = indexedDB.open(DATABASE);
  opening.onupgradeneeded = () => opening.result.createObjectStore("files");
  const database = await resultOf(opening);
  try {
    const [began, writing] = [performance.now(), database.transaction("files", "readwrite")];
    writing.objectStore("files").put(asFile ? new Blob([bytes]) : bytes, "trial");
    await new Promise((resolve, reject) => Object.assign(writing, { oncomplete: resolve, onabort: () => reject(writing.error) }));
    const read = await resultOf(database.transaction("files").objectStore("files").get("trial"));
    if (indexedDB.cmp(asFile ? await read.arrayBuffer() : read, bytes)) throw new DOMException("What was read is not what was written", "UnknownError");
    return performance.now() - began;
  } finally {
    database.close();
    indexedDB.deleteDatabase(DATABASE);
  }
}
