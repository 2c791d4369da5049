// Large buffers, kept to be filled again. Otherwise 40 MB a second would wait for the garbage collector.

const KEPT = 4;

/**
 * Its memory goes back at once, because it is sent down a channel that is then closed. `buffer.transfer(0)` does not do
 * that in Chromium, which keeps a hold on any buffer that has been through one of its own functions.
 * @param {ArrayBuffer} buffer
 */
export function free(buffer) {
  const { port1, port2 } = new MessageChannel();
  port1.postMessage(null, [buffer]);
  port1.close();
  port2.close();
}

export class Spares {
  /** @type {ArrayBuffer[]} */
  #buffers = [];

  /**
   * One of at least that size. Smaller ones are let go, so that soon any spare will do.
   * @param {number} bytes
   * @param {number} extra For a new one.
   */
  take(bytes, extra = 0) {
    const spare = this.#buffers.pop();
    if (spare && spare.byteLength >= bytes) return spare;
    if (spare) free(spare);
    return new ArrayBuffer(bytes + extra);
  }

  /** @param {ArrayBuffer} buffer */
  give(buffer) {
    if (this.#buffers.length < KEPT) this.#buffers.push(buffer);
    else free(buffer);
  }

  clear() {
    this.#buffers.splice(0).forEach(free);
  }
}
