// What the player is told when the referee cannot start or go on: what failed, and what to do.
/** @import { Trouble } from "../page/link.js" */

const LONGEST_CAUSE = 200;
const IS_MEMORY = /out of memory|MemoryError|\bOOM\b|bad_alloc|(could not|cannot|failed to) allocate|allocation failed/i;
const FOLDERS = /(\w+:\/)?(\/[\w.:-]+)+\//g; // they mean nothing to a player
const UPDATE = "If it happens again, update the phone or its browser, or try another browser.";

/** @type {Record<string, {headline: string, detail: string}>} By the parts in worker/failure.js, and two more. */
const WORDS = {
  download: {
    headline: "The referee could not be downloaded",
    detail: "Check the connection, and start again. The first visit needs about 14 MB.",
  },
  memory: {
    headline: "There is not enough memory for the referee",
    detail: "Close other tabs and apps, and start again. If that is not enough, restart the phone. Saved matches are safe.",
  },
  browser: {
    headline: "This browser cannot run the referee",
    detail: "It needs iOS 16.4 or later with Lockdown Mode off for this site, or a Chrome, Edge or Firefox from 2024 or later.",
  },
  python: {
    headline: "The referee's program would not start",
    detail: `It runs on Python, which failed in this browser. Saved matches are safe. ${UPDATE}`,
  },
  networks: {
    headline: "The card reader would not start",
    detail: `The networks that find and read the cards failed in this browser. Saved matches are safe. ${UPDATE}`,
  },
  storage: {
    headline: "Your saved matches could not be opened",
    detail: "Close the browser fully, make room if the phone is full, and start again. Do not clear this site's data: that deletes the matches.",
  },
  stopped: { headline: "The referee has stopped", detail: "Saved matches are safe. Start again, and tap Continue to take up a match." },
};

/**
 * @param {string} part Or the name of any other error.
 * @param {string} cause The browser's or Python's own words, whose last line is shown for a bug report.
 * @returns {Trouble}
 */
export function troubleWith(part, cause) {
  const last = (cause.trim().split("\n").at(-1) ?? "").replace(FOLDERS, "");
  const { headline, detail } = WORDS[IS_MEMORY.test(last) ? "memory" : part] ?? WORDS.stopped;
  const remedy = { label: "Start again", act: () => location.reload() };
  return { headline, detail: `${detail} (${last.slice(0, LONGEST_CAUSE)})`, isFinal: true, remedy };
}

/** Refereeing goes on meanwhile, and so do the tries to connect again. */
export const DROPPED = {
  headline: "Nothing is being saved",
  detail: "The browser has lost touch with its storage. A reload mends that, and loses what has happened since.",
  leavesTapsWorking: true,
  remedy: { label: "Reload", act: () => location.reload() },
};
