// The site's large files. The builder compresses them, since not every host would.
import { FILES } from "../build.js";

/** @param {string} name */
export const addressOf = (name) => new URL(`../../${name}?v=${encodeURIComponent(FILES[name].hash)}`, import.meta.url);

/**
 * @param {string} name
 * @param {(bytes: number) => void} [count] Told of each piece as it arrives.
 */
export async function download(name, count = () => {}) {
  const response = await fetch(addressOf(name));
  if (!response.ok || !response.body) throw new Error(`${name} could not be loaded: ${response.status}`);
  const reader = response.body.getReader();
  const pieces = [];
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    pieces.push(read.value);
    count(read.value.length);
  }
  const whole = new Blob(pieces);
  const isPacked = pieces[0][0] === 0x1f; // some hosts unpack it on the way
  return new Response(isPacked ? whole.stream().pipeThrough(new DecompressionStream("gzip")) : whole).arrayBuffer();
}
