// A value that components follow, so that only they are drawn again when it changes.
import { useLayoutEffect, useState } from "./preact.js";

/** @template T */
export class Watched {
  #value;
  /** @type {Set<() => void>} */
  #watchers = new Set();

  /** @param {T} value */
  constructor(value) {
    this.#value = value;
  }

  get value() {
    return this.#value;
  }

  set value(value) {
    if (value === this.#value) return;
    this.#value = value;
    for (const watcher of [...this.#watchers]) watcher();
  }

  /**
   * @param {() => void} watcher
   * @returns {() => void} Stops it.
   */
  watch(watcher) {
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }
}

/**
 * @template T
 * @param {Watched<T>} watched
 */
export function useWatched(watched) {
  const [, drawAgain] = useState({});
  useLayoutEffect(() => watched.watch(() => drawAgain({})), [watched]);
  return watched.value;
}
