// Starts Pyodide with the referee's files. Compiling them takes seconds, so their bytecode is kept for the next start.
import createPyodideModule from "../../vendor/pyodide.asm.js";
import { loadPyodide } from "../../vendor/pyodide.js";
import { FILES } from "../build.js";
import { compile, download } from "./download.js";
import { loadWith } from "./loading.js";
import { pack, unpack } from "./pack.js";
import { free } from "./spares.js";
/** @import { PyodideAPI } from "../../vendor/pyodide.js" */

export const PYTHON_FILES = ["vendor/pyodide.wasm.gz", "vendor/libraries.gz", "referee.gz"];
const BYTECODE = `spit-referee bytecode ${new URL("../..", import.meta.url)}`;
const KEY = `bytecode?v=${encodeURIComponent(PYTHON_FILES.map((name) => FILES[name].hash).join())}`;
const WRITTEN_MS = 1e12; // bytecode is used only if its source has the time that it had then
const EMPTY_ZIP = new Blob(["PK\x05\x06".padEnd(22, "\0")]);
const COMPILED = `
import os, py_compile, sys
def compiled():
    for module in list(sys.modules.values()):
        spec = getattr(module, "__spec__", None)
        if spec and spec.has_location and spec.cached:
            if not os.path.exists(spec.cached):  # it was imported before writing could be switched on
                py_compile.compile(spec.origin)
            yield spec.cached
compiled()`;

const IMPORTED = `
import sys
[path for module in list(sys.modules.values()) if (spec := getattr(module, "__spec__", None)) for path in (spec.origin, spec.cached) if path]`;

let hasBytecode = false;
/** @type {string[]} */
const unpacked = [];
/** @type {ArrayBuffer[]} */
const packed = [];

/** @param {(bytes: number) => void} count */
export async function startPython(count) {
  const [wasm, ...sources] = PYTHON_FILES;
  const coming = sources.map((name) => download(name, count));
  const [module, bytecode, ...packs] = await Promise.all([compile(wasm, count), keptBytecode(), ...coming]);
  hasBytecode = Boolean(bytecode);
  packed.push(...packs, ...(bytecode ? [bytecode] : []));
  const python = await loadWith(module, () =>
    loadPyodide({
      createPyodideModule,
      indexURL: new URL("../../vendor/", import.meta.url).href,
      lockFileContents: JSON.stringify({ info: { abi_version: "2026_0" }, packages: {} }),
      env: { PYTHONPATH: "/lib/python3.14" },
      stdLibURL: URL.createObjectURL(EMPTY_ZIP),
      fsInit: async (FS) => {
        for (const [path, contents] of packed.flatMap(unpack)) {
          FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
          unpacked.push(path);
          FS.writeFile(path, contents, /** @type {{}} */ ({ canOwn: true }));
          FS.utime(path, WRITTEN_MS, WRITTEN_MS);
        }
      },
    }),
  );
  python.runPython("import gc, sys; gc.disable(); sys.dont_write_bytecode = False"); // the driver starts gc again
  return python;
}

/**
 * Ask each time, since it is replaced whenever Python's memory grows.
 * @param {PyodideAPI} python
 * @returns {Uint8Array<ArrayBuffer>}
 */
export const heapOf = (python) => /** @type {any} */ (python)._module.HEAPU8;

/**
 * That of all the modules which have been imported. Without it the next start is only slower.
 * @param {PyodideAPI} python
 */
export async function keepBytecode(python) {
  if (hasBytecode) return;
  /** @type {[string, Uint8Array<ArrayBuffer>][]} */
  const files = [];
  for (const path of python.runPython(COMPILED)) {
    files.push([path, /** @type {Uint8Array<ArrayBuffer>} */ (python.FS.readFile(path))]);
    await new Promise((resolve) => (files.length % 10 ? resolve(null) : setTimeout(resolve))); // taps go first
  }
  await caches.delete(BYTECODE);
  await (await caches.open(BYTECODE)).put(KEY, new Response(pack(files)));
}

/**
 * The files are parts of three large buffers. Those that have been imported are deleted and the rest are copied out,
 * which frees 30 MB.
 * @param {PyodideAPI} python
 */
export function freeImportedFiles({ FS, runPython }) {
  const imported = new Set(runPython(IMPORTED));
  for (const path of unpacked.splice(0)) {
    const contents = imported.has(path) ? null : FS.readFile(path);
    FS.unlink(path);
    if (contents) FS.writeFile(path, contents, /** @type {{}} */ ({ canOwn: true }));
  }
  packed.splice(0).forEach(free);
}

async function keptBytecode() {
  try {
    return await (await (await caches.open(BYTECODE)).match(KEY))?.arrayBuffer();
  } catch {
    return undefined;
  }
}
