// Files for Python that take no memory, since they are read from a blob when they are wanted.
import { free } from "./spares.js";
/** @import { PyodideAPI } from "../../vendor/pyodide.js" */
/** @import { Pack } from "./pack.js" */

/**
 * A file or folder of Emscripten's.
 * @typedef {{mode: number, mtime: number, usedBytes: number, contents: any, stream_ops: object, blob?: Blob}} Node
 * @typedef {PyodideAPI["FS"]} FileSystem
 */

const READ_AHEAD = 1 << 18;
const READ_ONLY_FILE = 0o100444;
const EIO = 29;

/** @type {{blob: Blob, from: number, bytes: Uint8Array<ArrayBuffer>} | null} */
let lastRead = null;

/**
 * Makes a file that can only be read.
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
 * As `mountBlob`, for each of its files. There are a thousand, so each folder is looked up only once.
 * @param {FileSystem} FS
 * @param {Pack} pack
 */
export function mountPack(FS, { blob, files }) {
  const { MEMFS } = /** @type {any} */ (FS).filesystems;
  /** @type {Map<string, Node>} */
  const folders = new Map();
  for (const file of files) {
    const cut = file.path.lastIndexOf("/");
    const folder = file.path.slice(0, cut);
    if (!folders.has(folder)) {
      FS.mkdirTree(folder);
      folders.set(folder, nodeAt(FS, folder));
    }
    backWith(FS, MEMFS.createNode(folders.get(folder), file.path.slice(cut + 1), READ_ONLY_FILE, 0), blob, file);
  }
}

/**
 * @param {FileSystem} FS
 * @param {string} path
 */
export const nodeAt = (FS, path) => /** @type {Node} */ (/** @type {unknown} */ (FS.lookupPath(path, {}).node));

/**
 * @param {FileSystem} FS
 * @param {Node} node
 * @param {Blob} blob
 * @param {{at: number, size: number}} part Of the blob.
 */
export function backWith(FS, node, blob, { at: start, size } = { at: 0, size: blob.size }) {
  /** @type {(stream: unknown, into: Int8Array, at: number, length: number, offset: number) => number} */
  const read = (_, into, at, length, offset) => {
    const [position, end] = [start + offset, start + Math.min(offset + length, size)];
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
  Object.assign(node, { blob, stream_ops, contents: new Uint8Array(0), usedBytes: size });
}
