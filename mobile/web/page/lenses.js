// A phone's rear lenses. Asked only for a rear camera, Android often gives the ultra-wide one, or one that cannot focus.
import { stored } from "./stored.js";

const REMEMBERED = "spit-referee lens";
const NUMBERED = /^camera2? (\d+), facing back/i; // on Android

/** @typedef {{name: string, id: string, label: string}} Lens It is remembered by its name, since Safari changes the ids. */

/**
 * The best first. Android numbers its main lens lowest. An iPhone gives it the shortest name, in any language: its
 * "Dual" and "Triple" cameras change lens by themselves. There are none until the camera has been allowed.
 * @returns {Promise<Lens[]>}
 */
export async function rearLenses() {
  const devices = await navigator.mediaDevices.enumerateDevices().catch(() => []);
  const rank = (/** @type {MediaDeviceInfo} */ { label }) => Number(NUMBERED.exec(label)?.[1] ?? 1000 + label.length);
  return devices
    .filter(isRear)
    .sort((one, other) => rank(one) - rank(other))
    .map(({ deviceId, label }, n) => ({ id: deviceId, label, name: NUMBERED.test(label) ? (n ? `Lens ${n + 1}` : "Main lens") : label }));
}

/** @param {MediaDeviceInfo} device */
function isRear(device) {
  if (device.kind !== "videoinput" || !device.label) return false;
  const facing = /** @type {InputDeviceInfo} */ (device).getCapabilities?.().facingMode;
  return facing?.length ? facing.includes("environment") : /\b(back|rear)\b/i.test(device.label);
}

/**
 * The one with that name, or else the one that was last chosen on this device, or else the best.
 * @param {Lens[]} lenses
 * @param {string | null} [name]
 * @returns {Lens | undefined}
 */
export function chooseLens(lenses, name) {
  const chosen = stored("localStorage", REMEMBERED, name || undefined) ?? name;
  return lenses.find((lens) => lens.name === chosen) ?? lenses[0];
}
