// Starts Pyodide with the referee imported. That takes seconds the first time, so its memory is kept for later starts.
import createPyodideModule from "../../vendor/pyodide.asm.js";
import { loadPyodide } from "../../vendor/pyodide.js";
import { mountPack } from "./blob-files.js";
import { compile, downloadBlob } from "./download.js";
import { loadWith } from "./loading.js";
import { indexOf } from "./pack.js";
import { forgetSnapshot, headingOf, keepSnapshot, keptSnapshot, restore } from "./snapshot.js";
import { free } from "./spares.js";
/** @import { PyodideAPI } from "../../vendor/pyodide.js" */
/** @import { Pack } from "./pack.js" */
/** @import { Snapshot } from "./snapshot.js" */

export const PYTHON_FILES = ["vendor/pyodide.wasm.gz", "vendor/libraries.gz", "referee.gz"];
const EMPTY_ZIP = new Blob(["PK\x05\x06".padEnd(22, "\0")]);
const IMPORT = "import gc; gc.disable(); from mobile.web.browser.warming import warm; warm()"; // the driver starts gc again

export let isRestored = false;

/** @param {(bytes: number) => void} count */
export async function startPython(count) {
  const [wasm, ...sources] = PYTHON_FILES;
  const coming = sources.map(async (name) => indexOf(await downloadBlob(name, count)));
  const [module, snapshot, ...packs] = await Promise.all([compile(wasm, count), keptSnapshot(), ...coming]);
  if (snapshot) {
    try {
      const { python } = await load(module, packs, snapshot);
      python.runPython("import random; random.seed()"); // or every start would draw the same numbers
      isRestored = true;
      return python;
    } catch (error) {
      console.warn(error);
      await forgetSnapshot();
    } finally {
      free(snapshot.memory.buffer);
    }
  }
  const { python, layout } = await load(module, packs);
  python.runPython(IMPORT);
  // Before the store is opened, so that it holds nothing of the players'.
  keepSnapshot(python, layout).catch(console.warn);
  return python;
}

/**
 * A snapshot holds the addresses of the compiled extensions, but not their code. So they are always linked before
 * Python runs, which puts them in the same places each time. `layout` sums those up.
 * @param {WebAssembly.Module} module
 * @param {Pack[]} packs
 * @param {Snapshot} [snapshot]
 */
async function load(module, packs, snapshot) {
  let layout = "";
  /** @param {any} made Emscripten's module. */
  const link = (made) => {
    for (const { path } of packs.flatMap(({ files }) => files)) {
      if (path.endsWith(".so")) made.loadDynamicLibrary(path, { global: false, nodelete: true }, {});
    }
    layout = `${made.wasmTable.length} ${made._sbrk(0)}`;
    if (!snapshot) return;
    if (layout !== snapshot.layout) throw new Error("The snapshot was made with other addresses");
    restore(snapshot, made);
  };
  /** @type {typeof createPyodideModule} */
  const createLinked = (settings) =>
    new Promise((resolve, reject) => {
      const onRuntimeInitialized = () => {
        try {
          link(settings);
        } catch (error) {
          reject(error);
        }
      };
      createPyodideModule(Object.assign(settings, { onRuntimeInitialized })).then(resolve, reject);
    });
  const python = await loadWith(module, () =>
    loadPyodide({
      createPyodideModule: createLinked,
      indexURL: new URL("../../vendor/", import.meta.url).href,
      lockFileContents: JSON.stringify({ info: { abi_version: "2026_0" }, packages: {} }),
      env: { PYTHONPATH: "/lib/python3.14", PYTHONOPTIMIZE: "2", PYTHONNODEBUGRANGES: "1" }, // the last two save memory
      stdLibURL: URL.createObjectURL(EMPTY_ZIP),
      fsInit: async (FS) => packs.forEach((pack) => mountPack(FS, pack)),
      ...(snapshot ? { _loadSnapshot: headingOf(snapshot) } : { _makeSnapshot: true }),
    }),
  );
  return { python, layout };
}

/**
 * Ask each time, since it is replaced whenever Python's memory grows.
 * @param {PyodideAPI} python
 * @returns {Uint8Array<ArrayBuffer>}
 */
export const heapOf = (python) => /** @type {any} */ (python)._module.HEAPU8;
