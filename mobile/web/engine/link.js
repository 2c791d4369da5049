// The front end's link to a referee that runs in this browser, on workers: Python, the networks and the pictures.
import { Capture } from "../page/capture.js";
import { mediaFrom } from "../page/link.js";
import { proxy, transfer, wrap } from "../vendor/comlink.js";
import { keepForOffline } from "./offline.js";
import { sweep } from "./worker/sweeping.js";
/** @import { Remote } from "../vendor/comlink.js" */
/** @import { Grab } from "../page/capture.js" */
/** @import { Message, News } from "../page/link.js" */
/** @import { pictures } from "./worker/pictures-worker.js" */
/** @import { Page, referee } from "./worker/referee-worker.js" */

const MOST_UNCONVERTED = 3; // a camera has few buffers to lend, and stalls when they are all out
const NEEDS = ["WebAssembly", "DecompressionStream", "OffscreenCanvas", "Worker"];

export class LocalLink {
  picture = document.createElement("div");
  media = mediaFrom((path) => this.#referee.media(path));
  #canvas = document.createElement("canvas");
  /** @type {Remote<typeof referee>} */
  #referee = wrap(this.#hire("referee"));
  /** @type {Remote<typeof pictures>} */
  #pictures = wrap(this.#hire("pictures"));
  #capture = new Capture({
    picture: (ms, grab) => this.#see(ms, grab),
    sound: (ms, samples) => this.#isWatched && this.#pictures.hear(ms / 1000, samples),
    trouble: (error) => this.#referee.noteCamera((this.#cameraError = error)),
  });
  /** @type {(news: News) => void} */
  #hear = () => {};
  /** @type {{rear: boolean, microphone: boolean} | null} */
  #camera = null;
  /** @type {string | null} */
  #cameraError = null;
  #isWatched = false;
  #unconverted = 0;

  /** @param {(news: News) => void} hear */
  listen(hear) {
    this.#hear = hear;
    this.picture.append(this.#canvas);
    hear({ starting: { text: "Starting the referee", part: null } });
    if (!NEEDS.every((name) => name in globalThis)) {
      const detail = "It needs iOS 16.4 or later, or a Chrome, Edge or Firefox from 2024 or later.";
      return hear({ trouble: { headline: "This browser is too old for the referee", detail, isFinal: true } });
    }
    this.#start().catch((error) => {
      console.error(error);
      this.#crash(error?.message ?? JSON.stringify(error));
    });
  }

  /** @param {Message} message */
  send(message) {
    this.#referee.receive(JSON.stringify(message));
  }

  /**
   * @param {File} file
   * @param {"video" | "matches"} kind
   */
  hand(file, kind) {
    return this.#referee.hand(file, kind);
  }

  async #start() {
    await this.#beAlone();
    const { port1, port2 } = new MessageChannel();
    this.#pictures.serve(transfer(port1, [port1]));
    /** @type {Page} */
    const page = {
      loading: (part) => this.#hear({ starting: { text: "Loading the referee", part } }),
      news: (json) => this.#hear(JSON.parse(json)),
      film: (camera, isWatched) => this.#film(camera, isWatched),
      show: (bitmap) => this.#show(bitmap),
      keep: async () => (await navigator.storage?.persist?.()) ?? false,
      crash: (cause) => this.#crash(cause),
    };
    const ports = [port2, this.#hireNetworks("finder"), this.#hireNetworks("reader")];
    await this.#referee.start(proxy(page), transfer(ports, ports));
    performance.mark("ready");
    keepForOffline();
    const permission = await navigator.permissions?.query({ name: "camera" }).catch(() => {});
    permission?.addEventListener("change", () => this.#cameraError && this.#openCamera());
  }

  /**
   * Each has an address of its own, or WebKit would not find the second one's files offline.
   * @param {string} job
   */
  #hire(job, name = job) {
    const worker = new Worker(new URL(`worker/${job}-worker.js?${name}`, import.meta.url), { type: "module", name });
    worker.onerror = (event) => this.#crash(event.message ?? "a file could not be loaded");
    return worker;
  }

  /** @param {string} name */
  #hireNetworks(name) {
    const { port1, port2 } = new MessageChannel();
    this.#hire("networks", name).postMessage(port1, [port1]);
    return port2;
  }

  /** Two tabs would each write their own idea of the matches over the other's. The lock is held until this one goes. */
  #beAlone() {
    const detail = "Close it there, and it will open here.";
    const trouble = { headline: "The referee is open in another tab", detail, isFinal: true };
    const telling = setTimeout(() => this.#hear({ trouble }), 1000);
    return new Promise((resolve) => {
      if (!navigator.locks) return resolve(null); // then nothing is stored
      navigator.locks.request("spit-referee", () => new Promise(() => resolve(null))).catch(resolve);
    }).then(() => {
      clearTimeout(telling);
      this.#hear({ trouble: null });
    });
  }

  /** @param {string} cause */
  #crash(cause) {
    performance.mark("crashed");
    this.#capture.stop();
    const detail = `Saved matches are safe. If this is the first visit, check the connection. (${cause.trim().split("\n").at(-1)})`;
    const remedy = { label: "Start again", act: () => location.reload() };
    this.#hear({ trouble: { headline: "The referee has stopped", detail, isFinal: true, remedy } });
  }

  /** @type {Page["film"]} */
  #film(camera, isWatched) {
    const isOther = JSON.stringify(camera) !== JSON.stringify(this.#camera);
    [this.#camera, this.#isWatched] = [camera, isWatched];
    if (isOther || (isWatched && this.#cameraError)) this.#openCamera();
  }

  #openCamera() {
    this.#cameraError = null;
    if (this.#camera) this.#capture.start({ ...this.#camera, fps: 30 });
    else this.#capture.stop();
    this.#canvas.width = this.#canvas.height = 0;
    this.picture.replaceChildren(this.#camera ? this.#capture.video : this.#canvas);
  }

  /**
   * @param {number} ms
   * @param {Grab} grab
   */
  async #see(ms, grab) {
    if (!this.#isWatched || this.#unconverted >= MOST_UNCONVERTED) return;
    sweep();
    this.#unconverted += 1;
    try {
      const frame = await grab();
      await this.#pictures.see(ms / 1000, transfer(frame, [frame]));
    } catch {
      // The camera was closing. If pictures keep failing, Python says that it has stopped.
    } finally {
      this.#unconverted -= 1;
    }
  }

  /** @param {ImageBitmap} bitmap */
  #show(bitmap) {
    const canvas = this.#canvas;
    if (canvas.width !== bitmap.width || canvas.height !== bitmap.height) {
      [canvas.width, canvas.height] = [bitmap.width, bitmap.height];
    }
    canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(bitmap);
  }
}
