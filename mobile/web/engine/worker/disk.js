// Keeps Python's store in IndexedDB. It is saved between calls into Python, when no write is half done.
//
// The files at the top of the folder are the database. They stay in memory, and the blocks that have changed are saved
// in one transaction. Those in folders are clips. Each is saved whole and is then read from the disk when it is wanted.
import { free } from "./spares.js";
/** @import { PyodideAPI } from "../../vendor/pyodide.js" */

/**
 * A file or folder of Emscripten's.
 * @typedef {{mode: number, mtime: number, usedBytes: number, contents: any, stream_ops: object, blob?: Blob}} Node
 * @typedef {PyodideAPI["FS"]} FileSystem
 */

const BLOCK = 1 << 16;
const READ_AHEAD = 1 << 18;
const RETRY_MS = 5000;
const MOST_UNSAVED = 60e6; // bytes of clips that are held in memory when they cannot be stored
const EIO = 29;

/** @type {{blob: Blob, from: number, bytes: Uint8Array<ArrayBuffer>} | null} */
let lastRead = null;

/**
 * Makes a file that can only be read, and takes no memory.
 * @param {FileSystem} FS
 * @param {string} path
 * @param {Blob} blob
 */
export function mountBlob(FS, path, blob) {
  FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
  FS.writeFile(path, "");
  backWith(FS, nodeAt(FS, path), blob);
}

/**
 * @param {FileSystem} FS
 * @param {string} path
 */
const nodeAt = (FS, path) => /** @type {Node} */ (/** @type {unknown} */ (FS.lookupPath(path, {}).node));

/**
 * @param {FileSystem} FS
 * @param {Node} node
 * @param {Blob} blob
 */
function backWith(FS, node, blob) {
  /** @type {(stream: unknown, into: Int8Array, at: number, length: number, position: number) => number} */
  const read = (_, into, at, length, position) => {
    const end = Math.min(position + length, blob.size);
    if (end <= position) return 0;
    let known = lastRead;
    if (known?.blob !== blob || position < known.from || end > known.from + known.bytes.length) {
      try {
        const piece = blob.slice(position, Math.max(end, position + READ_AHEAD));
        known = { blob, from: position, bytes: new Uint8Array(new FileReaderSync().readAsArrayBuffer(piece)) };
      } catch {
        throw new FS.ErrnoError(EIO);
      }
      if (lastRead) free(lastRead.bytes.buffer);
      lastRead = known;
    }
    into.set(known.bytes.subarray(position - known.from, end - known.from), at);
    if (known.bytes.length > READ_AHEAD) {
      free(known.bytes.buffer);
      lastRead = null;
    }
    return end - position;
  };
  const stream_ops = { ...node.stream_ops, read, write: undefined, mmap: undefined };
  if (node.contents?.length) free(node.contents.buffer);
  Object.assign(node, { blob, stream_ops, contents: new Uint8Array(0), usedBytes: blob.size });
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

function connect() {
  const opening = indexedDB.open("spit-referee", 1);
  opening.onupgradeneeded = () => ["blocks", "clips"].forEach((name) => opening.result.createObjectStore(name));
  return resultOf(opening);
}

export class Disk {
  #FS;
  #folder;
  #keep;
  /** @type {IDBDatabase | null} */
  #database = null;
  /** @type {Map<string, {node: Node, at: number, blocks: Uint8Array[]}>} */
  #saved = new Map(); // the database's files as they are on the disk
  /** @type {Set<string>} */
  #clips = new Set();
  /** @type {"refused" | "full" | undefined} */
  #failure;
  #isRefused = false;
  #isSaving = false;
  #isKept = false;
  #hasAsked = false;
  #wholeAt = 0; // when everything was last found to be saved
  #clipsWait = 0;
  #logsWait = 0;

  /**
   * @param {FileSystem} FS
   * @param {string} folder
   * @param {() => Promise<boolean>} keep Asks the browser never to clear it.
   */
  constructor(FS, folder, keep) {
    this.#FS = FS;
    this.#folder = folder;
    this.#keep = keep;
  }

  /** @param {ConstructorParameters<typeof Disk>} where */
  static async open(...where) {
    const disk = new Disk(...where);
    disk.#FS.mkdirTree(disk.#folder);
    try {
      await navigator.locks.query(); // with no locks, a second tab could not be kept out
      disk.#database = await connect();
    } catch {
      disk.#isRefused = true;
      return disk;
    }
    await disk.#load(disk.#database); // a failure here stops the start, or a new store would be written over the old
    disk.#isKept = (await navigator.storage?.persisted?.().catch(() => false)) ?? false;
    return disk;
  }

  /** By the names in mobile/web/browser/host.py. */
  get trouble() {
    return this.#isRefused ? "refused" : (this.#failure ?? (this.#isKept ? undefined : "fragile"));
  }

  /** It costs little when nothing has changed, however many clips there are. */
  async save() {
    const [folder, began] = [nodeAt(this.#FS, this.#folder), Date.now()];
    const hasChanged = [folder, ...Object.values(folder.contents)].some(({ mtime }) => mtime >= this.#wholeAt);
    if (this.#isSaving || !hasChanged) return;
    this.#isSaving = true;
    try {
      const known = this.#unsavedClips(); // one that is made meanwhile must wait for the log that names it
      await this.#saveLogs();
      const unsaved = known.length ? this.#unsavedClips().filter(([name]) => known.some(([other]) => other === name)) : [];
      await this.#saveClip(unsaved);
      if (!known.length && !this.#failure && began >= this.#logsWait) this.#wholeAt = began;
    } finally {
      this.#isSaving = false;
    }
  }

  /** Saves everything, and says why if it cannot. */
  async flush() {
    do {
      await new Promise((resolve) => setTimeout(resolve));
      await this.save();
    } while (!this.#isRefused && !this.#failure && (this.#isSaving || this.#unsavedClips().length));
    return this.#isRefused ? "refused" : this.#failure;
  }

  /** @param {IDBDatabase} database */
  async #load(database) {
    const reading = database.transaction(["blocks", "clips"]);
    const [blocks, clips] = [reading.objectStore("blocks"), reading.objectStore("clips")];
    const requests = [blocks.getAllKeys(), blocks.getAll(), clips.getAllKeys(), clips.getAll()];
    const [places, contents, names, blobs] = await Promise.all(requests.map(resultOf));
    /** @type {Map<string, Uint8Array[]>} */
    const files = new Map();
    places.forEach(([name], n) => (files.get(name) ?? files.set(name, []).get(name))?.push(contents[n]));
    for (const [name, parts] of files) {
      const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
      parts.forEach((part, n) => whole.set(part, n * BLOCK));
      this.#FS.writeFile(`${this.#folder}/${name}`, whole);
      this.#saved.set(name, { node: nodeAt(this.#FS, `${this.#folder}/${name}`), at: 0, blocks: parts });
    }
    names.forEach((name, n) => mountBlob(this.#FS, `${this.#folder}/${name}`, blobs[n]));
    this.#clips = new Set(names);
  }

  /** @returns {[Map<string, Node>, Map<string, Node>]} The database's files, and the clips. */
  #list() {
    const [logs, clips] = [new Map(), new Map()];
    for (const [name, node] of Object.entries(nodeAt(this.#FS, this.#folder).contents)) {
      if (this.#FS.isDir(node.mode)) {
        for (const [inner, file] of Object.entries(node.contents)) clips.set(`${name}/${inner}`, file);
      } else if (!name.endsWith("-shm")) logs.set(name, node);
    }
    return [logs, clips];
  }

  async #saveLogs() {
    if (this.#isRefused || Date.now() < this.#logsWait) return;
    const [[logs, clips], at] = [this.#list(), Date.now()];
    const goneClips = [...this.#clips].filter((name) => !clips.has(name));
    const saved = new Map([...this.#saved].filter(([name]) => logs.has(name)));
    /** @type {((store: IDBObjectStore) => void)[]} */
    const changes = [];
    const cut = (/** @type {string} */ name, /** @type {number} */ from) =>
      changes.push((store) => store.delete(IDBKeyRange.bound([name, from], [name, Infinity])));
    for (const name of this.#saved.keys()) if (!logs.has(name)) cut(name, 0);
    for (const [name, node] of logs) {
      const before = saved.get(name);
      if (before?.node === node && node.mtime < before.at) continue;
      const blocks = Array.from({ length: Math.ceil(node.usedBytes / BLOCK) }, (_, n) => {
        const now = node.contents.subarray(n * BLOCK, Math.min((n + 1) * BLOCK, node.usedBytes));
        if (before?.blocks[n] && indexedDB.cmp(before.blocks[n], now) === 0) return before.blocks[n];
        const copy = new Uint8Array(now);
        changes.push((store) => store.put(copy, [name, n]));
        return copy;
      });
      if (before && before.blocks.length > blocks.length) cut(name, blocks.length);
      saved.set(name, { node, at, blocks });
    }
    // Clips go first and by themselves, which makes room on a full disk.
    if (goneClips.length && (await this.#write("clips", (store) => goneClips.forEach((name) => store.delete(name))))) {
      goneClips.forEach((name) => this.#clips.delete(name));
      this.#clipsWait = 0;
    }
    if (!changes.length || (await this.#write("blocks", (store) => changes.forEach((change) => change(store))))) {
      this.#saved = saved;
      if (!this.#clipsWait) this.#failure = undefined;
    } else this.#logsWait = Date.now() + RETRY_MS;
  }

  #unsavedClips() {
    return [...this.#list()[1]].filter(([, node]) => !node.blob && this.#FS.isFile(node.mode));
  }

  /**
   * One at a time, so that the log of a call never waits long.
   * @param {[string, Node][]} unsaved
   */
  async #saveClip(unsaved) {
    if (!unsaved.length) this.#clipsWait = 0;
    else if (this.#isRefused || Date.now() < Math.max(this.#clipsWait, this.#logsWait)) {
      let held = 0;
      for (const [name, node] of unsaved.reverse()) {
        if ((held += node.usedBytes) > MOST_UNSAVED) this.#FS.unlink(`${this.#folder}/${name}`);
      }
    } else {
      const [[name, node]] = unsaved;
      const blob = new Blob([node.contents?.subarray(0, node.usedBytes) ?? ""]);
      const isStored = await this.#write("clips", (store) => store.put(blob, name));
      this.#clipsWait = isStored ? 0 : Date.now() + RETRY_MS;
      if (!isStored) return;
      this.#clips.add(name);
      const stored = this.#database?.transaction("clips").objectStore("clips").get(name);
      backWith(this.#FS, node, (stored && (await resultOf(stored).catch(() => null))) ?? blob);
      if (!this.#hasAsked && !this.#isKept) this.#keep().then((isKept) => (this.#isKept = isKept));
      this.#hasAsked = true;
    }
  }

  /**
   * @param {string} name
   * @param {(store: IDBObjectStore) => void} change
   */
  async #write(name, change) {
    try {
      const writing = (this.#database ??= await connect()).transaction(name, "readwrite");
      await new Promise((resolve, reject) => {
        writing.oncomplete = resolve;
        writing.onabort = () => reject(writing.error);
        try {
          change(writing.objectStore(name));
          writing.commit?.(); // or it would wait for this thread, which Python may keep busy
        } catch (error) {
          reject(error);
          writing.abort();
        }
      });
      return true;
    } catch (error) {
      this.#failure = error instanceof DOMException && error.name === "QuotaExceededError" ? "full" : "refused";
      this.#database?.close(); // Safari can lose its connection while a page is in the background
      this.#database = null;
      return false;
    }
  }
}
