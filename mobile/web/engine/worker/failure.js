// Which part of the start has failed. engine/troubles.js has the words for each.

/** @typedef {"download" | "browser" | "python" | "networks" | "storage"} Part */

/** The part is its name, since that is all that an error keeps on its way to the page. */
export class Failure extends Error {
  /**
   * @param {Part} part
   * @param {unknown} cause
   */
  constructor(part, cause) {
    super(cause instanceof Object && !(cause instanceof Error) ? JSON.stringify(cause) : String(cause), { cause });
    this.name = part;
  }
}

/**
 * Any error is blamed on that part, unless a smaller one has been blamed already.
 * @template T
 * @param {Part} part
 * @param {() => T | Promise<T>} work
 */
export async function blaming(part, work) {
  try {
    return await work();
  } catch (error) {
    throw error instanceof Failure ? error : new Failure(part, error);
  }
}
