// The front end's link to a referee that runs in this browser, on two workers: its own, and one for the pictures.
import { Capture } from "../page/capture.js";
import { mediaFrom } from "../page/media.js";
import { pause } from "../page/time.js";
import { proxy, transfer, wrap } from "../vendor/comlink.js";
import { decodeSound } from "./decoding.js";
import { keepForOffline } from "./offline.js";
import { DROPPED, troubleWith } from "./troubles.js";
import { sweep } from "./worker/sweeping.js";
import { failure, picturesWorker, refereeWorker } from "./workers.js";
/** @import { Remote } from "../vendor/comlink.js" */
/** @import { Grab } from "../page/capture.js" */
/** @import { Message, News } from "../page/link.js" */
/** @import { Wanted } from "../page/opening.js" */
/** @import { Heard, Pace, pictures } from "./worker/pictures-worker.js" */
/** @import { Page, referee } from "./worker/referee-worker.js" */

const MOST_UNCONVERTED = 3; // a camera has few buffers to lend, and stalls when they are all out
const RESTING_MS = 58; // between pictures that do not change: every second one at 30 a second, as often as the referee looks
const [GLIMPSE_MS, GLIMPSES_EVERY_MS] = [70, 300]; // of the live picture, while the referee needs the processor more
const MOST_UNSENT = 200; // pieces of sound
const NEEDS = ["WebAssembly", "DecompressionStream", "OffscreenCanvas", "Worker"];
const PORT_ANSWERS_MS = 3000;
const SAVES_MS = 10_000;
const PERMISSION_EVERY_MS = 1000;

export class LocalLink {
  picture = document.createElement("div");
  media = mediaFrom((path) => this.#referee.media(path));
  #canvas = document.createElement("canvas");
  /** @type {Remote<typeof referee>} */
  #referee = wrap(refereeWorker);
  /** @type {Remote<typeof pictures>} */
  #pictures = wrap(picturesWorker);
  #capture = new Capture({
    picture: (ms, grab) => this.#see(ms, grab),
    sound: (ms, samples) => {
      if (this.#isWatched && this.#heard.push({ t: ms / 1000, samples }) > MOST_UNSENT) this.#heard.shift();
    },
    trouble: (error, willRetry) => {
      this.#referee.noteCamera((this.#cameraError = error), this.#capture.lenses);
      if (error === "NotAllowedError" && !willRetry) this.#openOnceAllowed();
    },
  });
  /** @type {(news: News) => void} */
  #hear = () => {};
  /** @type {Wanted | null} */
  #camera = null;
  /** @type {string | null} */
  #cameraError = null;
  #cameraTurn = 0;
  #isWatched = false;
  #unconverted = 0;
  /** @type {Heard[]} */
  #heard = [];
  /** @type {number[]} */
  #passed = [];
  #seenAt = 0;
  /** @type {Pace} */
  #pace = "usual";
  #showsEveryPicture = false;
  #rings = 0;
  #hasFailed = false;

  /** @param {(news: News) => void} hear */
  listen(hear) {
    this.#hear = (news) => this.#hasFailed || hear(news);
    this.picture.append(this.#canvas);
    hear({ starting: { text: "Starting the referee", part: null } });
    const missing = NEEDS.find((name) => !(name in globalThis));
    if (missing) return this.#fail("browser", `it has no ${missing}`);
    failure.then(({ part, cause }) => this.#fail(part, cause));
    this.#start().catch((error) => {
      console.error(error);
      this.#fail(error?.name, error?.message ?? JSON.stringify(error));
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

  /** @param {boolean} isWanted */
  showEveryPicture(isWanted) {
    this.#showsEveryPicture = isWanted;
  }

  async #start() {
    await this.#beAlone();
    const { port1, port2 } = new MessageChannel();
    this.#pictures.serve(transfer(port1, [port1]), proxy(decodeSound));
    /** @type {Page} */
    const page = {
      loading: (part) => this.#hear({ starting: { text: "Loading the referee", part } }),
      news: (json) => this.#hear(JSON.parse(json)),
      film: (camera, isWatched) => this.#film(camera, isWatched),
      show: (bitmap) => this.#show(bitmap),
      keep: async () => (await navigator.storage?.persist?.()) ?? false,
      dropped: (isDropped) => this.#hear({ trouble: isDropped ? DROPPED : null }),
      crash: (cause) => this.#fail("stopped", cause),
      ring: () => (this.#rings += 1),
    };
    document.addEventListener("visibilitychange", () => document.hidden || this.#comeBack());
    await this.#referee.start(proxy(page), transfer(port2, [port2]));
    performance.mark("ready");
    keepForOffline();
  }

  /**
   * WebKit's ports go through a process that iOS may end while the page is hidden. They are then dead for good, and
   * only a reload makes new ones. The player may also have been away to allow the camera.
   */
  async #comeBack() {
    if (this.#hasFailed) return;
    if (this.#cameraError) this.#openCamera();
    const rings = this.#rings;
    await this.#referee.ringBack();
    // In short steps, so that time in which the page was frozen or busy does not count.
    for (let waited = 0; waited < PORT_ANSWERS_MS && this.#rings === rings; waited += 100) await pause(100);
    if (this.#rings !== rings) return;
    this.#hear({ trouble: { headline: "Starting again", detail: "The phone stopped the referee while it was out of sight." } });
    await Promise.race([this.#referee.saveAll().catch(() => {}), pause(SAVES_MS)]);
    location.reload();
  }

  /** Safari never says that a permission has changed, so it is asked. */
  async #openOnceAllowed() {
    const state = async () => (await navigator.permissions?.query({ name: "camera" }).catch(() => {}))?.state;
    const [turn, refused] = [this.#cameraTurn, await state()];
    const isWaiting = () => turn === this.#cameraTurn && !this.#hasFailed;
    while (isWaiting() && (await state()) === refused) await pause(PERMISSION_EVERY_MS);
    if (isWaiting()) this.#openCamera();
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

  /**
   * Only the first failure is told, since others may follow from it.
   * @param {string} part
   * @param {string} cause
   */
  #fail(part, cause) {
    performance.mark("crashed");
    this.#capture.stop();
    this.#hear({ trouble: troubleWith(part, cause) });
    this.#hasFailed = true;
  }

  /** @type {Page["film"]} */
  #film(camera, isWatched) {
    const isOther = JSON.stringify(camera) !== JSON.stringify(this.#camera);
    [this.#camera, this.#isWatched, this.#heard, this.#passed] = [camera, isWatched, [], []];
    this.#pace = "usual";
    if (isOther || (isWatched && this.#cameraError)) this.#openCamera();
  }

  #openCamera() {
    this.#cameraError = null;
    this.#cameraTurn += 1;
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
    const isSpared = this.#pace === "resting" || (this.#pace === "behind" && ms % GLIMPSES_EVERY_MS > GLIMPSE_MS);
    this.#capture.freeze(this.#isWatched && isSpared && !this.#showsEveryPicture);
    if (!this.#isWatched || this.#unconverted >= MOST_UNCONVERTED) return;
    if (this.#pace === "resting" && ms < this.#seenAt + RESTING_MS) return void this.#passed.push(ms / 1000);
    sweep();
    this.#seenAt = ms;
    this.#unconverted += 1;
    try {
      const frame = await grab();
      const about = { t: ms / 1000, passed: this.#passed.splice(0), heard: this.#heard.splice(0) };
      this.#pace = await this.#pictures.see(transfer(frame, [frame]), about);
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
