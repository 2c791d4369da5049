// Many files in one, as mobile/web/bundle.py writes them.

/** @typedef {{blob: Blob, files: {path: string, at: number, size: number}[]}} Pack */

/**
 * @param {Blob} blob
 * @returns {Promise<Pack>}
 */
export async function indexOf(blob) {
  let at = 4 + new DataView(await blob.slice(0, 4).arrayBuffer()).getUint32(0, true);
  /** @type {[string, number][]} */
  const index = JSON.parse(await blob.slice(4, at).text());
  return { blob, files: index.map(([path, size]) => ({ path, at: (at += size) - size, size })) };
}
