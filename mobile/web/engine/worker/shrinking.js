// A small copy of a frame, made from its own bytes by mobile/web/stills/shrink.c. Without a GPU, a canvas that is given
// a VideoFrame is slower, and Chromium keeps half a gigabyte of the frames that it has converted.
import { compile } from "./download.js";
/** @import { Planes } from "./pictures-worker.js" */

/** @typedef {{memory: WebAssembly.Memory, __heap_base: WebAssembly.Global, shrink: (...given: (number | boolean)[]) => void}} Kernel */

const PAGE = 1 << 16;
const SPARE = 16; // bytes after each picture

/** @type {Kernel} */
let kernel;
/** @type {Promise<unknown> | undefined} */
let loading;

/** `shrunk` may be used once this has settled well. */
export function loadShrinking() {
  loading ??= compile("shrink.wasm.gz", () => {})
    .then((module) => WebAssembly.instantiate(module))
    .then(({ exports }) => (kernel = /** @type {Kernel} */ (exports)));
  return loading;
}

/**
 * It is good until the next is made.
 * @param {Planes} frame No more than 2048 pixels wide.
 * @param {{width: number, height: number}} size From a quarter of the frame's to all of it.
 * @param {boolean} flipsAcross
 * @param {boolean} flipsDown
 */
export function shrunk({ pixels, width, height, format, isFullRange, red, blue }, size, flipsAcross, flipsDown) {
  const { memory, shrink, __heap_base: { value: made } } = kernel;
  const bytes = size.width * size.height * 4;
  const from = made + bytes + SPARE;
  const lacking = from + pixels.length + SPARE - memory.buffer.byteLength;
  if (lacking > 0) memory.grow(Math.ceil(lacking / PAGE));
  new Uint8Array(memory.buffer).set(pixels, from);
  shrink(from, width, height, format === "NV12", isFullRange, red, blue, made, size.width, size.height, flipsAcross, flipsDown);
  return new ImageData(new Uint8ClampedArray(memory.buffer, made, bytes), size.width);
}
