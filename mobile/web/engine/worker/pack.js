// Many files in one, as mobile/web/bundle.py writes them.

/**
 * @param {ArrayBuffer} buffer
 * @returns {[string, Uint8Array][]}
 */
export function unpack(buffer) {
  let at = 4 + new DataView(buffer).getUint32(0, true);
  /** @type {[string, number][]} */
  const index = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, at - 4)));
  return index.map(([path, size]) => [path, new Uint8Array(buffer, (at += size) - size, size)]);
}

/** @param {[string, Uint8Array<ArrayBuffer>][]} files */
export function pack(files) {
  const index = new TextEncoder().encode(JSON.stringify(files.map(([path, contents]) => [path, contents.length])));
  return new Blob([Uint32Array.of(index.length), index, ...files.map(([, contents]) => contents)]);
}
