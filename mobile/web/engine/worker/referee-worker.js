// Runs the referee's Python, and feeds it commands, pictures and the networks' answers.
// mobile/web/browser/driver.py is the other side.
import { pause } from "../../page/time.js";
import { expose, transfer, wrap } from "../../vendor/comlink.js";
import { DEMOS, FILES } from "../build.js";
import { mountBlob } from "./blob-files.js";
import { Disk } from "./disk.js";
import { addressOf } from "./download.js";
import { blaming, Failure } from "./failure.js";
import { NETWORK_FILES, Networks } from "./networks.js";
import { heapOf, PYTHON_FILES, startPython } from "./python.js";
import { sweep } from "./sweeping.js";
/** @import { Remote } from "../../vendor/comlink.js" */
/** @import { PyodideAPI } from "../../vendor/pyodide.js" */
/** @import { Parcel } from "./parcels.js" */
/** @import { pictures as Pictures, Style } from "./pictures-worker.js" */

/**
 * What this worker may ask of the page.
 * @typedef {object} Page
 * @property {(part: number) => void} loading
 * @property {(json: string) => void} news
 * @property {(camera: {rear: boolean, microphone: boolean, lens: string | null} | null, isWatched: boolean) => void} film
 * @property {(bitmap: ImageBitmap) => void} show A video's picture.
 * @property {() => Promise<boolean>} keep Asks the browser never to clear the matches.
 * @property {(isDropped: boolean) => void} dropped The connection to the stored matches.
 * @property {(cause: string) => void} crash
 * @property {() => void} ring Shows that the port still works.
 */

/**
 * @typedef {object} Watching
 * @property {number} turn
 * @property {string | null} path Null for the camera.
 * @property {boolean} isStill
 * @property {number | null} hurryUntil
 * @property {boolean} isPaused
 * @typedef {Watching & Style} Watch
 */

const STORE = "/matches";
const IS_FROM_STORE = /^(referee\.|sqlite3\.|OSError)/m; // in a traceback
const NEWS_EVERY_MS = 100;
const STRAINED_NEWS_MS = 250;
const AHEAD = 3; // pictures that are made ready while Python works on an earlier one
const STILL_MS = 70;
const BEHIND_MS = 200; // a video does not race to make up more than this

/** @type {PyodideAPI} */
export let python;
/** @type {any} */
export let driver;
/** @type {Remote<Page>} */
let page;
/** @type {Remote<typeof Pictures>} */
let pictures;
/** @type {Disk} */
let disk;
/** @type {Networks} */
export let networks;
/** @type {Map<string, Blob | string>} */
const videos = new Map();
/** @type {Watch | null} */
let watch = null;
let watching = Promise.resolve();
/** @type {Promise<void> | null} */
let flushing = null;
let isDropped = false;
let filmed = "";
let handed = 0;
let nextNews = 0;

export const referee = {
  /**
   * @param {Page} itsPage
   * @param {MessagePort} toPictures
   */
  async start(itsPage, toPictures) {
    [page, pictures] = [/** @type {Remote<Page>} */ (itsPage), wrap(toPictures)];
    const total = [...PYTHON_FILES, ...NETWORK_FILES].reduce((sum, name) => sum + FILES[name].size, 0);
    let loaded = 0;
    let shown = 0;
    const count = (/** @type {number} */ bytes) => {
      const part = Math.min((loaded += bytes) / total, 1) * 0.9;
      if (part > shown + 0.02) page.loading((shown = part));
    };
    const startDriver = async () => {
      python = await startPython(count);
      disk = await blaming("storage", () => Disk.open(python.FS, STORE, () => page.keep()));
      const { Driver } = python.pyimport("mobile.web.browser.driver");
      try {
        driver = Driver(STORE, "VideoDecoder" in self);
      } catch (error) {
        throw IS_FROM_STORE.test(String(error)) ? new Failure("storage", error) : error;
      }
    };
    [networks] = await Promise.all([blaming("networks", () => Networks.start(count)), blaming("python", startDriver)]);
    for (const [name, { start, duration }] of Object.entries(DEMOS)) {
      const path = `${driver.demos}/${name}`;
      videos.set(path, addressOf(name).href);
      mountBlob(python.FS, path, new Blob([new Uint8Array(FILES[name].size)])); // Python asks only its size
      driver.add_video(path, start, duration);
    }
    tell();
  },

  /** @param {string} message */
  receive(message) {
    driver?.receive(message);
    if (driver) tell();
  },

  /**
   * @param {string | null} error
   * @param {{names: string[], open: string | null}} lenses
   */
  noteCamera(error, lenses) {
    driver.note_camera(error ?? undefined, JSON.stringify(lenses));
  },

  /** The page calls this and `saveAll` over the worker's own channel, which outlasts the ports. */
  ringBack() {
    page.ring();
  },

  async saveAll() {
    await disk?.flush();
  },

  /** @param {string} path */
  media(path) {
    const found = driver.media(path);
    if (typeof found === "string") throw new Error(found);
    const [contents, type] = found.toJs();
    found.destroy();
    return new Blob([contents], { type });
  },

  /**
   * @param {File} file
   * @param {"video" | "matches"} kind
   */
  async hand(file, kind) {
    const name = file.name.toWellFormed().replace(/[/\0]|^\.*$/g, "_");
    const path = `/files/${(handed += 1)}/${name}`;
    mountBlob(python.FS, path, file);
    if (kind === "video") {
      const { start, duration, trouble } = await pictures.lookInto(file);
      videos.set(path, file);
      driver.add_video(path, start, duration, trouble);
    }
    return path;
  },
};

/** Passes on all that has changed: to the page, to the disk and to the source of pictures. */
function tell() {
  clearTimeout(nextNews);
  try {
    const news = driver.news(disk.trouble);
    if (news) page.news(news);
    follow(JSON.parse(driver.plan()));
    store();
    nextNews = setTimeout(work, watch?.isStraining ? STRAINED_NEWS_MS : NEWS_EVERY_MS);
  } catch (error) {
    crash(error);
  }
}

/** A screen that would say "Imported" waits until everything is on the disk. */
function store() {
  if (isDropped !== (disk.trouble === "dropped")) page.dropped((isDropped = !isDropped));
  const waiting = driver.awaiting_disk;
  if (!waiting) disk.save();
  else flushing ??= disk.flush().then((trouble) => driver.note_stored(waiting, trouble)).catch(crash).finally(() => (flushing = null));
}

/** A background job waits until the screen has said that it is being done. */
function work() {
  try {
    driver.work();
  } catch (error) {
    return crash(error);
  }
  tell();
}

/** @param {unknown} error */
function crash(error) {
  console.error(error);
  watch = null;
  clearTimeout(nextNews);
  page.crash(String(error));
}

/** @param {{camera: Parameters<Page["film"]>[0], watch: Watch | null}} plan */
function follow(plan) {
  const isNew = plan.watch?.turn !== watch?.turn;
  watch = plan.watch;
  const film = JSON.stringify([plan.camera, watch?.turn]);
  if (film !== filmed) page.film(plan.camera, Boolean(watch && !watch.path));
  filmed = film;
  if (!isNew) return;
  const begun = watch;
  pictures.stop();
  if (begun) watching = watching.then(() => run(begun)).catch(crash);
}

/** @param {Watch} begun */
async function run(begun) {
  const isOn = () => watch?.turn === begun.turn;
  try {
    if (!isOn()) return;
    await pictures.begin(begun.path === null ? null : (videos.get(begun.path) ?? ""), begun);
    if (begun.path === null) await watchCamera(isOn);
    else if (begun.isStill) await watchStill(isOn);
    else await watchVideo(isOn);
  } catch (error) {
    if (isOn()) driver.fail(error instanceof Error ? error.message : String(error));
  }
}

/**
 * Each picture, with how many are ready behind it.
 * @param {() => boolean} isOn
 * @returns {AsyncGenerator<[Parcel, number]>}
 */
async function* arriving(isOn) {
  let ready = 0;
  let backlog = 0;
  const order = (/** @type {ArrayBuffer[]} */ ...spare) => {
    const coming = pictures.next(watch, transfer(spare, spare));
    coming.then((picture) => ([ready, backlog] = [ready + 1, picture?.backlog ?? 0])).catch(() => {});
    return coming;
  };
  const orders = Array.from({ length: AHEAD }, () => order());
  for (let picture; (picture = await orders.shift()) && isOn(); orders.push(order(picture.bytes.buffer))) {
    yield [picture, (ready -= 1) + backlog];
  }
}

/** @param {() => boolean} isOn */
async function watchCamera(isOn) {
  for await (const [picture, waiting] of arriving(isOn)) await judge(picture, waiting);
}

/** @param {() => boolean} isOn */
async function watchStill(isOn) {
  const picture = await pictures.next(watch, []);
  if (!picture) throw new Error("it has no picture that can be decoded");
  show(picture);
  for (; isOn(); picture.t += STILL_MS / 1000) {
    await judge(picture, 0);
    await pause(STILL_MS);
  }
}

/**
 * A slow device plays it slower, and loses no frame.
 * @param {() => boolean} isOn
 */
async function watchVideo(isOn) {
  let [due, before] = [performance.now(), NaN];
  for await (const [picture] of arriving(isOn)) {
    const isHurried = watch?.isHurried || picture.t <= (watch?.hurryUntil ?? -Infinity);
    due = Math.max(due + (isHurried ? 0 : (picture.t - before) * 1000 || 0), performance.now() - BEHIND_MS);
    before = picture.t;
    if (due > performance.now() + 1) await pause(Math.min(due - performance.now(), 1000));
    while (isOn() && watch?.isPaused) await pause(50);
    if (!isOn()) return;
    if (picture.warning) driver.warn(picture.warning);
    show(picture);
    await judge(picture, 0);
  }
  if (!isOn()) return;
  if (Number.isNaN(before)) throw new Error("it has no picture that can be decoded");
  if (await pictures.wasCutOff()) driver.warn("cut");
  if (isOn()) driver.finish();
}

/** @param {Parcel} picture */
function show({ bitmap }) {
  if (bitmap) page.show(transfer(bitmap, [bitmap]));
}

/**
 * @param {Parcel} picture
 * @param {number} waiting
 */
async function judge({ t, label, bytes }, waiting) {
  sweep();
  deliver([bytes]);
  let asked = driver.see(t, label, waiting);
  while (asked) {
    const answers = await networks.ask(questionsIn(asked));
    deliver(answers.map(({ values }) => values));
    asked = driver.answer(JSON.stringify(answers.map(({ shape }) => shape)));
  }
  if (driver.has_called) tell();
}

/** @param {ArrayBufferView[]} parts */
function deliver(parts) {
  let at = driver.room_for(parts.reduce((sum, part) => sum + part.byteLength, 0));
  for (const { buffer, byteOffset, byteLength } of parts) {
    heapOf(python).set(new Uint8Array(buffer, byteOffset, byteLength), at);
    at += byteLength;
  }
}

/** @param {string} asked */
function questionsIn(asked) {
  return /** @type {[string, number, number[]][]} */ (JSON.parse(asked)).map(([network, address, shape]) => {
    return { network, shape, pixels: new Uint8Array(heapOf(python).buffer, address, shape.reduce((a, b) => a * b)) };
  });
}

expose(referee);
