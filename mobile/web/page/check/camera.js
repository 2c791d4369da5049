// What a sample says of the camera, its lens and its frame rate.
/** @import { Trial } from "./check.js" */
/** @import { Seen } from "./sampling.js" */

// As for a computer, in referee/cli/checkups.py.
const SMOOTH_FPS = 24;
const LONG_GAP_MS = 200;
const DARK = 40;
const SHARP_SIDE = 720;

const BUSY = "Close any other app or tab that uses the camera, and check again.";
/** @type {Record<string, [string, string]>} What was found and what to do, by the error's name. */
const FAILURES = {
  NotAllowedError: ["This page may not use it.", "Allow the camera in the browser's settings for this site, and in the phone's settings for the browser."],
  NotFoundError: ["This device has none.", "Use another phone as the camera."],
  NotReadableError: ["It is in use, or has failed.", BUSY],
  SecurityError: ["The browser does not offer it to this page.", "Open the app from an address that starts with https."],
  TimeoutError: ["The browser gave no answer.", "Check again, and tap Allow when it asks about the camera."],
  NoPicture: ["It opened, but gave no pictures.", `Keep this page in front. ${BUSY}`],
};
const CHOOSE = "Choose the main lens where you choose the camera.";

/** @param {Seen} seen */
function lensOf({ settings, lens: { place, count, label } }) {
  if (settings.facingMode === "user") return "The front camera";
  if (place < 0) return "The camera";
  if (/ultra/i.test(label)) return "The ultra-wide lens";
  return place ? `Rear lens ${place + 1} of ${count}` : "The main rear lens";
}

/** @type {Trial} */
export const CAMERA = {
  name: "Camera",
  async run({ sample }) {
    const seen = await sample();
    if ("error" in seen) {
      const [found, advice] = FAILURES[seen.error] ?? ["It would not start.", BUSY];
      return { found, limits: [`No calls can be made from this phone's camera. ${advice}`], state: "failed", facts: seen.error };
    }
    const { size, lens, brightness, focusModes, settings } = seen;
    const isRear = lens.place >= 0;
    const isFixed = isRear && focusModes && !focusModes.some((mode) => mode === "continuous" || mode === "single-shot");
    const limits = [
      brightness < DARK && "The picture is too dark to read cards in. Uncover the lens, or add light.",
      Math.min(...size) < SHARP_SIDE && "The picture is small, so cards may be misread. Bring the phone closer, until the cards fill it.",
      lens.place > 0 && `This is not the main lens, so cards may look small or blurred. ${CHOOSE}`,
      isFixed && `This lens cannot focus, so cards may be blurred. ${lens.count > 1 ? "Try another lens" : "Move the phone until they are sharp"}.`,
    ];
    const facts = `facing ${settings.facingMode ?? "unknown"}, rear lenses ${lens.count}, focus ${focusModes?.join("/") ?? "unknown"}, brightness ${Math.round(brightness)}`;
    return { found: `${lensOf(seen)} gives ${size.join(" × ")}.`, limits, facts };
  },
};

/** @type {Trial} */
export const FRAME_RATE = {
  name: "Frame rate",
  async run({ sample }) {
    const seen = await sample();
    if ("error" in seen) return { found: "Not tried, with no picture.", state: "untried" };
    const { fps, longestGapMs, settings, isShared } = seen;
    const isSlow = Math.round(fps) < SMOOTH_FPS;
    const limits = [
      isSlow && "Quick cards may be missed, and more slaps will be too close to call. Add light, turn off Low Power Mode or battery saving, and let a hot phone cool.",
      !isSlow && longestGapMs > LONG_GAP_MS && "The picture freezes now and then, and a card played in a gap may be missed. Close other apps and tabs.",
    ];
    const facts = `set to ${Math.round(settings.frameRate ?? 0)}, longest gap ${Math.round(longestGapMs)} ms${isShared ? ", while the app used the camera" : ""}`;
    return { found: `${Math.round(fps)} pictures a second.`, limits, facts };
  },
};
