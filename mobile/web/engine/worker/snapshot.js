// A copy of Python's memory with the referee imported, kept on this device. Without it a start is only slower.
import { FILES } from "../build.js";
import { free } from "./spares.js";
/** @import { PyodideAPI } from "../../vendor/pyodide.js" */

/** @typedef {{memory: Uint8Array<ArrayBuffer>, layout: string}} Snapshot */

const CACHE = `spit-referee bytecode ${new URL("../..", import.meta.url)}`; // where earlier builds kept theirs, which it replaces
const MADE_FROM = /pyodide|libraries|^referee\.gz|worker\/(python|snapshot|loading)\.js/;
const HASHES = Object.keys(FILES).filter((name) => MADE_FROM.test(name)).map((name) => FILES[name].hash);
// Python sets itself up by what the browser can do.
const KEY = `snapshot?v=${encodeURIComponent([...HASHES, navigator.userAgent, "Suspending" in WebAssembly].join())}`;
const PAGE = 1 << 10; // words

/** @returns {Promise<Snapshot | undefined>} */
export async function keptSnapshot() {
  try {
    const kept = await (await caches.open(CACHE)).match(KEY);
    return kept && { memory: new Uint8Array(await kept.arrayBuffer()), layout: kept.headers.get("X-Layout") ?? "" };
  } catch {
    return undefined;
  }
}

/**
 * Pyodide's own account of it comes first, and its second word says where the memory starts.
 * @param {Snapshot} snapshot
 */
export const headingOf = ({ memory }) => memory.subarray(0, new Uint32Array(memory.buffer, 0, 2)[1]);

/**
 * Only the pages that differ are written, since 10 MB are blank and take no room until they are.
 * @param {Snapshot} snapshot
 * @param {any} module Emscripten's.
 */
export function restore(snapshot, module) {
  const start = headingOf(snapshot).length;
  const kept = new Int32Array(snapshot.memory.buffer, start, (snapshot.memory.length - start) / 4);
  if (kept.byteLength > module.HEAP32.byteLength) module.growMemory(kept.byteLength);
  /** @type {Int32Array} */
  const heap = module.HEAP32;
  for (let at = 0; at < kept.length; at++) {
    if (heap[at] === kept[at]) continue;
    const end = at - (at % PAGE) + PAGE;
    heap.set(kept.subarray(at, end), at);
    at = end - 1;
  }
}

/**
 * The memory is copied before this first waits.
 * @param {PyodideAPI} python
 * @param {string} layout Its first number is how many functions had been linked.
 */
export async function keepSnapshot(python, layout) {
  const { HEAPU8, wasmTable, _sbrk } = /** @type {any} */ (python)._module;
  for (let n = parseInt(layout); n < wasmTable.length; n++) {
    if (wasmTable.get(n)) throw new Error("An import has linked code that a snapshot would lack");
  }
  const whole = /** @type {Uint8Array<ArrayBuffer>} */ (python.makeMemorySnapshot());
  const used = new Blob([whole.subarray(0, whole.length - HEAPU8.length + _sbrk(0))]);
  free(whole.buffer);
  await forgetSnapshot();
  await (await caches.open(CACHE)).put(KEY, new Response(used, { headers: { "X-Layout": layout } }));
}

export async function forgetSnapshot() {
  try {
    const cache = await caches.open(CACHE);
    for (const request of await cache.keys()) await cache.delete(request);
  } catch {
    // The browser keeps nothing for this site.
  }
}
