// While this phone is the camera, it turns what it sees and hears into parts for the uplink.
import { Capture } from "../../web/page/capture.js";
import { Watched } from "../../web/page/watched.js";
import { ask } from "./asking.js";
import { PICTURE, SOUND, Uplink } from "./uplink.js";
/** @import { Grab } from "../../web/page/capture.js" */
/** @import { Lenses } from "../../web/page/opening.js" */

const OWN_SOUND = 1; // a flag
const ECHO_MS = 250;
const MOST_ENCODING = 2; // one in the encoder and one ready: any more would only grow old

export class Sender {
  #uplink = new Uplink();
  #capture = new Capture({
    picture: (ms, grab) => this.#encoding < Math.min(this.#uplink.room, MOST_ENCODING) && this.#encode(ms, grab),
    sound: (ms, samples) => this.#uplink.add(SOUND, performance.now() < this.#hushedUntil ? OWN_SOUND : 0, ms, samples.buffer),
    trouble: (error, willRetry) => {
      this.lenses.value = this.#capture.lenses;
      if (!error) this.#uplink.keepOpen();
      else if (!willRetry) ask("no-camera", { query: { error }, body: "" }).catch(() => (this.#rear = undefined));
    },
  });
  video = this.#capture.video;
  /** @type {Watched<Lenses>} */
  lenses = new Watched(this.#capture.lenses);
  #encoder = window.OffscreenCanvas ? new Worker(new URL("encoding-worker.js", import.meta.url)) : null;
  #canvas = document.createElement("canvas");
  #encoding = 0;
  #inOrder = Promise.resolve();
  #hushedUntil = 0;
  /** @type {boolean | undefined} */
  #rear;

  constructor() {
    if (this.#encoder) this.#encoder.onmessage = ({ data }) => this.#encoded(data.ms, data.jpeg);
  }

  /** @param {{rear: boolean} | null} wanted Null if this phone is not the camera. */
  follow(wanted) {
    if (wanted?.rear === this.#rear) return;
    this.#rear = wanted?.rear;
    if (wanted) {
      this.#capture.start({ ...wanted, microphone: true });
    } else {
      this.#capture.stop();
      this.#uplink.close();
      this.lenses.value = { names: [], open: null };
    }
  }

  /** @param {string} lens */
  useLens(lens) {
    if (this.#rear) this.#capture.start({ rear: true, microphone: true, lens });
  }

  /** @param {number} seconds For which the page will make a sound. */
  hush(seconds) {
    this.#hushedUntil = Math.max(this.#hushedUntil, performance.now() + seconds * 1000 + ECHO_MS);
  }

  /**
   * @param {number} ms
   * @param {Grab} grab
   */
  #encode(ms, grab) {
    const [video, encoder] = [this.video, this.#encoder];
    const { longest, quality } = this.#uplink.grade;
    const scale = Math.min(longest / Math.max(video.videoWidth, video.videoHeight), 1);
    const [width, height] = [Math.round(video.videoWidth * scale), Math.round(video.videoHeight * scale)];
    this.#encoding += 1;
    if (encoder) {
      const taken = grab().catch(() => null);
      this.#inOrder = this.#inOrder.then(async () => {
        const picture = await taken;
        if (picture) encoder.postMessage({ ms, picture, width, height, quality }, [picture]);
        else this.#encoded(ms, null);
      });
      return;
    }
    Object.assign(this.#canvas, { width, height }).getContext("2d")?.drawImage(video, 0, 0, width, height);
    /** @type {Promise<Blob | null>} */
    const made = new Promise((done) => this.#canvas.toBlob(done, "image/jpeg", quality));
    this.#inOrder = this.#inOrder.then(async () => this.#encoded(ms, await (await made)?.arrayBuffer()));
  }

  /**
   * @param {number} ms
   * @param {ArrayBuffer | null | undefined} jpeg
   */
  #encoded(ms, jpeg) {
    this.#encoding -= 1;
    if (jpeg) this.#uplink.add(PICTURE, 0, ms, jpeg);
  }
}
