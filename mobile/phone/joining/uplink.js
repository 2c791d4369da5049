// Carries pictures and sound to the computer, and learns how much the Wi-Fi will take.
// mobile/phone/messages.py has the format.
import { pause } from "../../web/page/time.js";
import { WHO, ask } from "./asking.js";

export const PICTURE = 1;
export const SOUND = 2;
// The longest side in pixels and the JPEG quality, best first. Sharpness goes before size, which cards need.
const BEST = { longest: 1280, quality: 0.75 };
const GRADES = [BEST, { longest: 1280, quality: 0.55 }, { longest: 1280, quality: 0.38 }, { longest: 960, quality: 0.4 }, { longest: 720, quality: 0.4 }];
const MOST_ON_THE_WAY = 8; // pictures: enough for 60 a second over ordinary Wi-Fi
const SLOW_MS = 130;
const DEAD_MS = 4000;

export class Uplink {
  /** @type {{kind: number, pieces: Uint8Array[]}[]} */
  #waiting = [];
  /** @type {{sent: number, pictures: number}[]} */
  #unanswered = [];
  #window = 3; // how many pictures may be on their way
  /** @type {((message: Uint8Array<ArrayBuffer>) => void) | null} */
  #send = null;
  /** @type {(() => void) | null} */
  #drop = null;
  #isWanted = false;
  #isRunning = false;
  #usesSocket = true;
  #grade = 0;
  #delay = 0;
  #regraded = 0;

  constructor() {
    setInterval(() => performance.now() - (this.#unanswered[0]?.sent ?? Infinity) > DEAD_MS && this.#drop?.(), 500);
  }

  get grade() {
    return GRADES[this.#grade] ?? BEST;
  }

  // For how many more pictures. With none, the camera skips frames, so that nothing ever queues.
  get room() {
    const onTheWay = this.#unanswered.reduce((count, message) => count + message.pictures, this.#pictures);
    return this.#send ? Math.ceil(this.#window) - onTheWay : 0;
  }

  get #pictures() {
    return this.#waiting.filter((part) => part.kind === PICTURE).length;
  }

  async keepOpen() {
    this.#isWanted = true;
    if (this.#isRunning) return;
    this.#isRunning = true;
    while (this.#isWanted) {
      try {
        await ask("camera", { body: "" });
        if (this.#isWanted) await (this.#usesSocket ? this.#bySocket() : this.#byPosts());
      } catch {
        // If another phone is the camera, the next window says so.
      }
      this.#send = this.#drop = null;
      this.#waiting = [];
      this.#unanswered = [];
      await pause(250);
    }
    this.#isRunning = false;
  }

  close() {
    this.#isWanted = false;
    this.#drop?.();
  }

  /**
   * @param {number} kind
   * @param {number} flags
   * @param {number} ms
   * @param {ArrayBuffer} body
   */
  add(kind, flags, ms, body) {
    if (!this.#send || (kind === SOUND && this.#waiting.length > 100)) return;
    const header = new DataView(new ArrayBuffer(14));
    header.setUint8(0, kind);
    header.setUint8(1, flags);
    header.setUint32(2, body.byteLength, true);
    header.setFloat64(6, ms / 1000, true);
    this.#waiting.push({ kind, pieces: [new Uint8Array(header.buffer), new Uint8Array(body)] });
    if (kind === PICTURE) this.#flush();
  }

  #flush() {
    // Requests may overtake each other, so only one is ever on its way.
    if (!this.#send || !this.#pictures || (!this.#usesSocket && this.#unanswered.length)) return;
    this.#unanswered.push({ sent: performance.now(), pictures: this.#pictures });
    const pieces = this.#waiting.splice(0).flatMap((part) => part.pieces);
    const message = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
    pieces.reduce((at, piece) => (message.set(piece, at), at + piece.length), 0);
    this.#send(message);
  }

  #answered() {
    const now = performance.now();
    const took = now - (this.#unanswered.shift()?.sent ?? now);
    this.#window = took > SLOW_MS ? Math.max(this.#window * 0.8, 2) : Math.min(this.#window + 0.3, MOST_ON_THE_WAY);
    this.#delay += (took - this.#delay) * 0.2;
    const worse = this.#delay > SLOW_MS * 0.7 && now - this.#regraded > 600;
    const better = this.#delay < SLOW_MS / 3 && now - this.#regraded > 3000;
    if (worse || better) {
      this.#grade = Math.min(Math.max(this.#grade + (worse ? 1 : -1), 0), GRADES.length - 1);
      this.#regraded = now;
    }
    this.#flush();
  }

  /** @returns {Promise<void>} */
  #bySocket() {
    return new Promise((ended) => {
      const socket = new WebSocket(`wss://${location.host}${location.pathname}socket?${WHO}`);
      const patience = setTimeout(() => this.#drop?.(), DEAD_MS / 2);
      socket.onopen = () => {
        clearTimeout(patience);
        this.#send = (message) => socket.send(message);
      };
      socket.onmessage = () => this.#answered();
      socket.onclose = this.#drop = () => {
        clearTimeout(patience);
        // The claim has just got through, so a socket that never opened was refused, as Safari may do.
        this.#usesSocket = this.#send !== null || !this.#isWanted;
        socket.onopen = socket.onmessage = socket.onclose = null;
        socket.close();
        ended();
      };
    });
  }

  /** @returns {Promise<void>} */
  #byPosts() {
    return new Promise((ended) => {
      const stop = new AbortController();
      const drop = (this.#drop = () => (stop.abort(), ended()));
      this.#send = async (body) => {
        const answer = await fetch(`frames?${WHO}`, { method: "POST", body, signal: stop.signal }).catch(() => null);
        if (answer?.ok || answer?.status === 400) this.#answered();
        else drop();
      };
    });
  }
}
