// The trials of how the app stands, which need no measuring.
/** @import { Trial } from "./check.js" */
import { sleepAdvice } from "../system.js";

/**
 * An error's own words, without the site's address.
 * @param {unknown} error
 */
export const cause = (error) => String(error).replace(/\b(blob:)?(https?|wss?):\/\/\S*\//g, "").slice(0, 400);

/** @type {Trial} */
export const REFEREE = {
  name: "Referee",
  run({ front }) {
    const [trouble, shown, { part }] = [front.trouble.value, front.window.value, front.starting.value];
    if (trouble) {
      // Once Python has run, its last words, in brackets, may hold a player's name or a file's.
      const [, advice, last] = /^(.*?)(?: \((.*)\))?$/s.exec(trouble.detail) ?? [];
      const facts = shown ? /\b[A-Z]\w*(Error|Exception)\b/.exec(last ?? "")?.[0] : cause(last ?? "");
      return { found: `${trouble.headline}.`, limits: [advice], state: "failed", facts };
    }
    if (shown) return { found: "It is running.", facts: `on ${shown.screen.name}` };
    const limits = ["If it gets no further, check the connection and open the page again."];
    return { found: "It has not finished starting.", limits, facts: `${Math.round((part ?? 0) * 100)}% after ${Math.round(performance.now() / 1000)} s` };
  },
};

/** @type {Trial} */
export const SCREEN = {
  name: "Screen",
  async run() {
    const advice = sleepAdvice();
    if (advice) return { found: "The page cannot keep it on.", limits: [advice] };
    try {
      await (await navigator.wakeLock.request("screen")).release();
      return { found: "It will stay on during a match." };
    } catch (error) {
      const limits = ["The screen may lock during a match, which stops the camera. Turn off battery saving, or set the screen to stay on."];
      return { found: "The phone would not keep it on.", limits, facts: cause(error) };
    }
  },
};
