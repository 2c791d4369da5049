// "Check this phone": runs each trial in turn. It asks nothing of Python or its workers, which may be what has failed.
/** @import { Front } from "../front.js" */
/** @import { Sample } from "./sampling.js" */
import { within } from "../timing.js";
import { Watched } from "../watched.js";
import { CAMERA, FRAME_RATE } from "./camera.js";
import { sample, videoInUse } from "./sampling.js";
import { MICROPHONE, VOICE } from "./sound.js";
import { REFEREE, SCREEN, cause } from "./standing.js";

/**
 * Nothing in it may be a name, an address or a device's own label, since it goes into the report.
 * @typedef {object} Finding
 * @property {string} found
 * @property {(string | false | null | undefined)[]} [limits] What will limit the calls, each with what to do.
 * @property {"failed" | "untried"} [state]
 * @property {string} [facts] For the report alone.
 */

/**
 * @typedef {object} Bench
 * @property {Front} front
 * @property {AbortSignal} signal
 * @property {() => Promise<Sample>} sample The same few seconds of the camera and the microphone, whoever asks.
 */

/**
 * @typedef {{name: string, run: (bench: Bench) => Finding | Promise<Finding>}} Trial
 * @typedef {{name: string, found: string, limits: string[], state: "good" | "limited" | "failed" | "untried", facts: string}} Result
 * @typedef {{results: Result[], hasEnded: boolean}} Progress
 */

const LONGEST_TRIAL_MS = 90_000;

export class Check {
  /** Null while the check is closed. */
  progress = new Watched(/** @type {Progress | null} */ (null));
  /** Holds the camera's picture while the check has it open. */
  preview = Object.assign(document.createElement("div"), { className: "preview" });
  isRear = true;
  /** The app has a camera open, so no other can be tried. */
  isCameraInUse = false;
  #front;
  #running = new AbortController();

  /**
   * @param {Front} front
   * @param {Trial[]} more Those that depend on where the referee runs.
   */
  constructor(front, more) {
    this.#front = front;
    this.trials = [REFEREE, CAMERA, FRAME_RATE, MICROPHONE, VOICE, SCREEN, ...more];
    // A hidden page loses its camera and is slowed down, so nothing that it measured would be true.
    document.addEventListener("visibilitychange", () => document.hidden && this.#cutShort());
  }

  async run(isRear = this.#front.window.value?.uses_rear_camera ?? true) {
    this.#running.abort();
    const { signal } = (this.#running = new AbortController());
    const apps = videoInUse(this.#front.link.picture);
    [this.isRear, this.isCameraInUse] = [isRear, Boolean(apps)];
    /** @type {Promise<Sample> | undefined} */
    let sampling;
    const bench = { front: this.#front, signal, sample: () => (sampling ??= sample(apps, isRear, this.preview, signal)) };
    /** @type {Result[]} */
    let results = [];
    for (const trial of this.trials) {
      this.progress.value = { results, hasEnded: false };
      results = [...results, await tried(trial, bench)];
      if (signal.aborted) return;
    }
    this.#running.abort(); // a trial that ran out of time may still hold something
    this.progress.value = { results, hasEnded: true };
  }

  close() {
    this.#running.abort();
    this.progress.value = null;
  }

  #cutShort() {
    const now = this.progress.value;
    if (!now || now.hasEnded) return;
    this.#running.abort();
    const rest = this.trials.slice(now.results.length).map(({ name }) => resultOf(name, { found: "Not tried, because the page was put away.", state: "untried" }));
    this.progress.value = { results: [...now.results, ...rest], hasEnded: true };
  }
}

/**
 * @param {Trial} trial
 * @param {Bench} bench
 */
async function tried({ name, run }, bench) {
  try {
    return resultOf(name, await within(LONGEST_TRIAL_MS, (async () => run(bench))()));
  } catch (error) {
    const limits = ["Check again. If it fails again, put the report in a bug report."];
    return resultOf(name, { found: "This part of the check did not finish.", limits, state: "failed", facts: cause(error) });
  }
}

/**
 * @param {string} name
 * @param {Finding} finding
 * @returns {Result}
 */
function resultOf(name, { found, limits = [], state, facts = "" }) {
  const real = limits.flatMap((limit) => limit || []);
  return { name, found, limits: real, state: state ?? (real.length ? "limited" : "good"), facts };
}
