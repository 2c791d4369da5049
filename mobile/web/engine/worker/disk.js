// Keeps Python's store in IndexedDB. It is saved between calls into Python, when no write is half done.
//
// The files at the top of the folder are the database. They stay in memory, and only the blocks that have changed are
// saved. Those in folders are clips. Each is saved whole and is then read from the disk when it is wanted. A clip goes
// in the same transaction as the blocks that name it, so closing the page at any moment leaves the two in agreement.
import { backWith, mountBlob, nodeAt } from "./blob-files.js";
import { Connection, resultOf } from "./connection.js";
/** @import { FileSystem, Node } from "./blob-files.js" */
/** @import { Change, Failure } from "./connection.js" */

const BLOCK = 1 << 16;
const RETRY_MS = 5000;
const MOST_UNSAVED = 60e6; // bytes of clips that are held in memory when they cannot be stored

/** @typedef {Map<string, {node: Node, at: number, blocks: Uint8Array[]}>} Saved */

export class Disk {
  #FS;
  #folder;
  #keep;
  /** @type {Connection | null} */
  #connection = null; // none if the browser refuses all storage
  /** @type {Saved} */
  #logs = new Map(); // the database's files as they are on the disk
  /** @type {Map<string, Node>} */
  #clips = new Map();
  /** @type {Failure | undefined} */
  #failure;
  /** @type {Promise<void> | null} */
  #saving = null;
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

  /**
   * A store that is there and cannot be read stops the start, or a new one would be written over it.
   * @param {ConstructorParameters<typeof Disk>} where
   */
  static async open(...where) {
    const disk = new Disk(...where);
    disk.#FS.mkdirTree(disk.#folder);
    disk.#connection = await Connection.open();
    if (!disk.#connection) return disk;
    await disk.#load(disk.#connection);
    disk.#isKept = (await navigator.storage?.persisted?.().catch(() => false)) ?? false;
    return disk;
  }

  /** By the names in mobile/web/browser/host.py. */
  get trouble() {
    return this.#connection ? (this.#failure ?? (this.#isKept ? undefined : "fragile")) : "refused";
  }

  /** It costs little when nothing has changed, however many clips there are. */
  save() {
    const folder = nodeAt(this.#FS, this.#folder);
    if ([folder, ...Object.values(folder.contents)].some(({ mtime }) => mtime >= this.#wholeAt)) {
      this.#saving ??= this.#saveChanges().finally(() => (this.#saving = null));
    }
    return this.#saving;
  }

  /** Saves all that has been written so far, and says why if it cannot. */
  async flush() {
    while (this.#saving) await this.#saving;
    this.#clipsWait = this.#logsWait = 0;
    await this.save();
    return this.#connection ? this.#failure : "refused";
  }

  /** @param {Connection} connection */
  async #load(connection) {
    const [places, contents, names, blobs] = await connection.read((blocks, clips) =>
      Promise.all([blocks.getAllKeys(), blocks.getAll(), clips.getAllKeys(), clips.getAll()].map(resultOf)),
    );
    /** @type {Map<string, Uint8Array[]>} */
    const files = new Map();
    places.forEach(([name], n) => (files.get(name) ?? files.set(name, []).get(name))?.push(contents[n]));
    for (const [name, parts] of files) {
      const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
      parts.forEach((part, n) => whole.set(part, n * BLOCK));
      this.#FS.writeFile(`${this.#folder}/${name}`, whole);
      this.#logs.set(name, { node: nodeAt(this.#FS, `${this.#folder}/${name}`), at: 0, blocks: parts });
    }
    names.forEach((name, n) => mountBlob(this.#FS, `${this.#folder}/${name}`, blobs[n]));
    this.#clips = this.#list()[1];
  }

  /** @returns {[Map<string, Node>, Map<string, Node>]} The database's files, and the clips. */
  #list() {
    const [logs, clips] = [new Map(), new Map()];
    for (const [name, node] of Object.entries(nodeAt(this.#FS, this.#folder).contents)) {
      if (this.#FS.isDir(node.mode)) {
        for (const [inner, file] of Object.entries(node.contents)) {
          if (this.#FS.isFile(file.mode)) clips.set(`${name}/${inner}`, file);
        }
      } else if (!name.endsWith("-shm")) logs.set(name, node);
    }
    return [logs, clips];
  }

  async #saveChanges() {
    const [[logs, clips], began, connection] = [this.#list(), Date.now(), this.#connection];
    const unsaved = [...clips].filter(([name, node]) => this.#clips.get(name) !== node);
    if (!connection || began < this.#logsWait) return this.#spareMemory(unsaved);
    const gone = [...this.#clips.keys()].filter((name) => !clips.has(name));
    const added = began < this.#clipsWait && !gone.length ? [] : unsaved;
    const [saved, logging] = this.#changedBlocks(logs, began);
    const deleting = gone.map((name) => /** @type {Change} */ ((_, store) => store.delete(name)));
    const blobs = added.map(([, node]) => node.blob ?? new Blob([node.contents?.subarray(0, node.usedBytes) ?? ""]));
    const adding = added.map(([name], n) => /** @type {Change} */ ((_, store) => store.put(blobs[n], name)));
    const failure = await connection.write([...deleting, ...logging, ...adding]);
    // Short of room, what has been deleted goes by itself, and then the calls, which matter more than their clips.
    const isDeleted = !failure || !(await connection.write(deleting));
    const logFailure = failure && (await connection.write(logging));
    if (isDeleted) gone.forEach((name) => this.#clips.delete(name));
    if (logFailure) this.#logsWait = Date.now() + RETRY_MS;
    else this.#logs = saved;
    if (!failure) await this.#takeAsStored(connection, added, blobs);
    else if (added.length) this.#clipsWait = Date.now() + RETRY_MS;
    const areClipsLeft = unsaved.length > (failure ? 0 : added.length);
    // A private tab of Safari's takes everything but clips.
    const clipFailure = failure === "dropped" ? "refused" : (failure ?? this.#failure);
    this.#failure = logFailure ?? (areClipsLeft ? clipFailure : undefined);
    if (areClipsLeft) this.#spareMemory(unsaved);
    else if (isDeleted && !logFailure) this.#wholeAt = began;
  }

  /**
   * @param {Map<string, Node>} logs
   * @param {number} at
   * @returns {[Saved, Change[]]}
   */
  #changedBlocks(logs, at) {
    const saved = new Map([...this.#logs].filter(([name]) => logs.has(name)));
    /** @type {Change[]} */
    const changes = [];
    const cut = (/** @type {string} */ name, /** @type {number} */ from) =>
      changes.push((store) => store.delete(IDBKeyRange.bound([name, from], [name, Infinity])));
    for (const name of this.#logs.keys()) if (!logs.has(name)) cut(name, 0);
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
    return [saved, changes];
  }

  /**
   * From now on they are read from the disk.
   * @param {Connection} connection
   * @param {[string, Node][]} clips
   * @param {Blob[]} blobs
   */
  async #takeAsStored(connection, clips, blobs) {
    if (!clips.length) return;
    const stored = await connection
      .read((_, store) => Promise.all(clips.map(([name]) => resultOf(store.get(name)))))
      .catch(() => blobs);
    clips.forEach(([name, node], n) => {
      backWith(this.#FS, node, stored[n] ?? blobs[n]);
      this.#clips.set(name, node);
    });
    if (!this.#hasAsked && !this.#isKept) this.#keep().then((isKept) => (this.#isKept = isKept));
    this.#hasAsked = true;
  }

  /**
   * The latest are held, in case there is room for them later.
   * @param {[string, Node][]} unsaved
   */
  #spareMemory(unsaved) {
    let held = 0;
    for (const [name, node] of unsaved.reverse()) {
      const path = `${this.#folder}/${name}`;
      if (node.blob || !this.#FS.analyzePath(path, false).exists) continue;
      if ((held += node.usedBytes) > MOST_UNSAVED) this.#FS.unlink(path);
    }
  }
}
