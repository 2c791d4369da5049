// The site's large files. The builder compresses them, since not every host would.
import { FILES } from "../build.js";
import { blaming, Failure } from "./failure.js";

/** @typedef {(bytes: number) => void} Count Told of each piece as it arrives. */

/** @param {string} name */
export const addressOf = (name) => new URL(`../../${name}?v=${encodeURIComponent(FILES[name].hash)}`, import.meta.url);

/**
 * It is unpacked as it comes.
 * @param {string} name
 * @param {Count} count
 */
async function open(name, count) {
  const response = await fetch(addressOf(name));
  if (!response.ok || !response.body) throw new Error(`${name} could not be loaded: ${response.status}`);
  if (response.headers.get("Content-Type")?.startsWith("text/html")) throw new Error(`a web page came in place of ${name}`);
  if (response.headers.has("X-Kept")) {
    count(FILES[name].size);
    return response; // as it is, so that the browser can keep the code that it compiles from it
  }
  const reader = response.body.getReader();
  let read = await reader.read();
  const isPacked = read.value?.[0] === 0x1f; // some hosts unpack it on the way
  const pieces = new ReadableStream({
    async pull(controller) {
      if (read.done) return controller.close();
      count(read.value.length);
      controller.enqueue(read.value);
      read = await reader.read();
    },
  });
  const headers = { "Content-Type": "application/wasm" };
  return new Response(isPacked ? pieces.pipeThrough(new DecompressionStream("gzip")) : pieces, { headers });
}

/**
 * @param {string} name
 * @param {Count} count
 */
export const download = (name, count) => blaming("download", async () => (await open(name, count)).arrayBuffer());

/**
 * One that is kept for offline use stays on the disk.
 * @param {string} name
 * @param {Count} count
 */
export const downloadBlob = (name, count) => blaming("download", async () => (await open(name, count)).blob());

/**
 * @param {string} name
 * @param {Count} count
 */
export const compile = (name, count) =>
  WebAssembly.compileStreaming(open(name, count)).catch((error) => {
    throw new Failure(error instanceof WebAssembly.CompileError ? "browser" : "download", error);
  });
