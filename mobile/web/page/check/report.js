// The check's results as a sentence, and as text for a bug report.
/** @import { Result } from "./check.js" */
/** @import { Status } from "../views.js" */

const FEATURES = ["WebAssembly", "OffscreenCanvas", "DecompressionStream", "MediaStreamTrackProcessor", "VideoFrame", "VideoDecoder", "AudioDecoder"];

/**
 * @param {Result[]} results
 * @returns {Status}
 */
export function verdict(results) {
  const list = new Intl.ListFormat("en-GB");
  const named = (/** @type {Result["state"]} */ wanted) => list.format(results.filter(({ state }) => state === wanted).map(({ name }) => name.toLowerCase()));
  const [failed, limited, untried] = [named("failed"), named("limited"), named("untried")];
  const detail = [failed && `Failed: ${failed}.`, limited && `See what to do about: ${limited}.`, untried && `Not tried: ${untried}.`].filter(Boolean).join(" ");
  if (failed) return { type: "Status", icon: "warning", tone: "bad", headline: "Something is not working", detail };
  if (limited) return { type: "Status", icon: "info", tone: "plain", headline: "It will work, with limits", detail };
  if (untried) return { type: "Status", icon: "info", tone: "plain", headline: "The check is not complete", detail };
  return { type: "Status", icon: "ready", tone: "good", headline: "This phone is ready", detail: "I found nothing that will limit the calls." };
}

/** @param {Result[]} results */
export function report(results) {
  const build = document.querySelector("meta[name=build]")?.getAttribute("content") ?? "on a computer";
  const place = matchMedia("(display-mode: standalone)").matches ? "on the home screen" : "in a tab";
  const lines = results.flatMap(({ name, state, found, facts, limits }) => [
    `${name} [${state}]: ${found}${facts && ` (${facts})`}`,
    ...limits.map((limit) => `  - ${limit}`),
  ]);
  return [
    `Spit Referee ${build}: check of this phone`,
    `Browser: ${navigator.userAgent}`,
    `Device: ${navigator.hardwareConcurrency} cores, screen ${screen.width} × ${screen.height}, ${place}`,
    `Lacks: ${FEATURES.filter((name) => !(name in globalThis)).join(", ") || "nothing"}`,
    "",
    ...lines,
  ].join("\n");
}
