// Packs a picture, its sound, its JPEG and any H.264 into one buffer, which comes back to be filled again. Any other buffer in a
// message would be held until a full garbage collection. mobile/web/browser/parcels.py unpacks it.
import { free } from "./spares.js";
/** @import { Picture } from "./pictures-worker.js" */
/** @import { Spares } from "./spares.js" */

/** @typedef {Pick<Picture, "t" | "bitmap" | "warning" | "backlog"> & {label: string, bytes: Uint8Array<ArrayBuffer>}} Parcel */

export const ROOM = 200_000; // bytes to leave after the pixels

/**
 * @param {Picture} picture
 * @param {Spares} spares
 * @returns {Parcel}
 */
export function parcel({ t, bitmap, warning, backlog, pixels: all, sound, encoded, jpeg = new Uint8Array(), ...about }, spares) {
  const pixels = about.isRepeat ? all.subarray(0, 0) : all;
  const rest = [...sound.map(({ samples }) => new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength)), ...(encoded ?? []).map(({ data }) => data), jpeg];
  const size = rest.reduce((sum, part) => sum + part.length, pixels.length);
  const fits = size <= pixels.buffer.byteLength;
  const bytes = new Uint8Array(fits ? pixels.buffer : spares.take(size, ROOM), 0, size);
  let at = pixels.length;
  if (!fits) {
    bytes.set(pixels);
    free(pixels.buffer);
  }
  for (const part of rest) {
    bytes.set(part, at);
    at += part.length;
  }
  const film = encoded?.map((one) => [t - one.t, one.data.length, one.isKey, one.size, one.isUpsideDown]);
  const label = JSON.stringify({ ...about, encoded: film, sound: sound.map((one) => [one.t, one.samples.length]), jpeg: jpeg.length });
  return { t, bitmap, warning, backlog, label, bytes };
}
