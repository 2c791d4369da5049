/**
 * A browser may refuse a page its storage.
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} name
 * @param {string} [value] To be kept.
 */
export function stored(storage, name, value) {
  try {
    if (value !== undefined) window[storage].setItem(name, value);
    return window[storage].getItem(name);
  } catch {
    return null;
  }
}
