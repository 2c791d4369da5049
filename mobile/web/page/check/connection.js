// For a phone that has joined a computer, which does the reading and keeps the matches.
/** @import { Trial } from "./check.js" */
import { median } from "../timing.js";
import { cause } from "./standing.js";

const TURNS = 9;
const PATIENCE_MS = 4000;
const SLOW_MS = 90; // the uplink then makes its pictures coarser

/** @type {Trial} */
export const CONNECTION = {
  name: "Connection",
  async run() {
    const times = [];
    try {
      while (times.length < TURNS) {
        const began = performance.now();
        const answer = await fetch(import.meta.url, { cache: "no-store", signal: AbortSignal.timeout(PATIENCE_MS) });
        await answer.arrayBuffer();
        if (!answer.ok) return { found: "The computer no longer accepts this link.", limits: ["Scan its code again."], state: "failed", facts: String(answer.status) };
        times.push(performance.now() - began);
      }
    } catch (error) {
      const limits = ["See that both are on the same Wi-Fi, and that the referee is still open on the computer."];
      return { found: "The computer does not answer.", limits, state: "failed", facts: cause(error) };
    }
    const usual = median(times);
    const limits = [usual > SLOW_MS && "The Wi-Fi is slow, so pictures will be fewer and coarser, and calls later. Move nearer the router, or use its 5 GHz network."];
    return { found: `The computer answers in ${Math.ceil(usual)} ms.`, limits, facts: `slowest ${Math.ceil(Math.max(...times))} ms` };
  },
};
