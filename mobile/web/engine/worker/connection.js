// The store's connection to IndexedDB. iOS drops it now and then, so what fails is tried again on a new one.
import { pause } from "../../page/time.js";

/**
 * @typedef {"full" | "dropped" | "refused"} Failure
 * @typedef {(blocks: IDBObjectStore, clips: IDBObjectStore) => void} Change
 */

const STORES = ["blocks", "clips"];
const PAUSES_MS = [0, 300]; // before each further try
const REFUSALS = ["SecurityError", "InvalidStateError"]; // as the database is opened

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
export const resultOf = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const nameOf = (/** @type {unknown} */ error) => (error instanceof DOMException ? error.name : "");

export class Connection {
  /** @type {IDBDatabase | null} */
  #database = null;

  /** Null if the browser refuses all storage. */
  static async open() {
    try {
      await navigator.locks.query(); // with no locks, a second tab could not be kept out
    } catch {
      return null;
    }
    const connection = new Connection();
    try {
      return await connection.#trying(async () => connection);
    } catch (error) {
      if (REFUSALS.includes(nameOf(error))) return null;
      if (nameOf(error) === "QuotaExceededError" && !(await indexedDB.databases()).length) return null; // no room for one
      throw error;
    }
  }

  /**
   * @template T
   * @param {(blocks: IDBObjectStore, clips: IDBObjectStore) => Promise<T>} ask
   */
  read(ask) {
    return this.#trying((database) => {
      const reading = database.transaction(STORES);
      return ask(reading.objectStore("blocks"), reading.objectStore("clips"));
    });
  }

  /**
   * All of them, or none.
   * @param {Change[]} changes
   * @returns {Promise<Failure | undefined>}
   */
  async write(changes) {
    try {
      if (changes.length) await this.#trying((database) => written(database, changes));
    } catch (error) {
      return nameOf(error) === "QuotaExceededError" ? "full" : nameOf(error) === "SecurityError" ? "refused" : "dropped";
    }
  }

  /**
   * @template T
   * @param {(database: IDBDatabase) => Promise<T>} use
   */
  async #trying(use) {
    for (let tries = 0; ; tries++) {
      try {
        return await use((this.#database ??= await connected()));
      } catch (error) {
        if (nameOf(error) === "QuotaExceededError") throw error;
        this.#database?.close();
        this.#database = null;
        if (tries === PAUSES_MS.length) throw error;
        await pause(PAUSES_MS[tries]);
      }
    }
  }
}

function connected() {
  const opening = indexedDB.open("spit-referee", 1);
  opening.onupgradeneeded = () => STORES.forEach((name) => opening.result.createObjectStore(name));
  return resultOf(opening);
}

/**
 * @param {IDBDatabase} database
 * @param {Change[]} changes
 */
function written(database, changes) {
  const writing = database.transaction(STORES, "readwrite");
  return new Promise((resolve, reject) => {
    writing.oncomplete = resolve;
    writing.onabort = () => reject(writing.error);
    try {
      for (const change of changes) change(writing.objectStore("blocks"), writing.objectStore("clips"));
      writing.commit?.(); // or it would wait for this thread, which Python may keep busy
    } catch (error) {
      reject(error);
      writing.abort();
    }
  });
}
