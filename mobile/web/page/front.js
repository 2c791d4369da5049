// All that the front end knows: the latest news, and what is showing for a moment.
/** @import { Trial } from "./check/check.js" */
/** @import { Link, News, Trouble } from "./link.js" */
/** @import { Banner, Command, Overlay, Window } from "./views.js" */
import { Check } from "./check/check.js";
import { createContext, useContext } from "./preact.js";
import { Speaker } from "./speaker.js";
import { Watched } from "./watched.js";

const BEAT_SHOWS_S = 0.9;

/**
 * Goes back to null after a time.
 * @template T
 * @extends {Watched<T | null>}
 */
class Passing extends Watched {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;

  constructor() {
    super(null);
  }

  /**
   * @param {T | null} value
   * @param {number} seconds
   */
  show(value, seconds = 0) {
    clearTimeout(this.#timer);
    this.value = value;
    if (value) this.#timer = setTimeout(() => (this.value = null), seconds * 1000);
  }
}

/**
 * What depends on where the referee runs.
 * @typedef {object} Extras
 * @property {Trial[]} trials To end the check of this phone.
 * @property {import("preact").ComponentChild} [homeNote] Above Home's menu.
 */

export class Front {
  window = new Watched(/** @type {Window | null} */ (null));
  overlay = new Watched(/** @type {Overlay | null} */ (null));
  trouble = new Watched(/** @type {Trouble | null} */ (null));
  starting = new Watched(/** @type {NonNullable<News["starting"]>} */ ({ text: "", part: null }));
  /** @type {Passing<Banner & {beat?: string}>} */
  banner = new Passing();
  /** @type {Passing<{text: string, icon: string}>} */
  toast = new Passing();
  /** Holds the live picture on the screens that do not show it. */
  keeper = Object.assign(document.createElement("div"), { className: "keeper", inert: true });

  /**
   * @param {Link} link
   * @param {Extras} extras
   */
  constructor(link, { trials, homeNote }) {
    this.link = link;
    this.homeNote = homeNote;
    this.check = new Check(this, trials);
    this.speaker = new Speaker(
      (seconds) => link.send({ type: "hush", seconds }),
      (word) => this.#beat(word),
    );
    this.keeper.append(link.picture);
  }

  /** @param {News} news */
  hear(news) {
    if (news.starting) this.starting.value = news.starting;
    if (news.trouble !== undefined) this.#troubled(news.trouble);
    if (news.overlay !== undefined) this.overlay.value = news.overlay;
    if (news.window) this.#show(news.window);
    for (const cue of news.cues ?? []) this.speaker.follow(cue);
  }

  /**
   * @param {number} key Of the view that offers the command.
   * @param {Command} command
   * @param {unknown} value
   */
  send(key, command, value = null) {
    const trouble = this.trouble.value;
    if (command.name === "back" && this.check.progress.value) this.check.close(); // the browser's Back, while that lies on top
    else if (trouble && !trouble.leavesTapsWorking) this.complain(trouble.headline);
    else this.link.send({ type: "do", command, value, key });
  }

  /** @param {unknown} error */
  complain(error) {
    const text = error instanceof Error ? error.message : String(error);
    this.toast.show({ text, icon: "warning" }, 3 + text.length / 25);
  }

  /** @param {Window} window */
  #show(window) {
    const { banner, toast } = window;
    const before = this.window.value;
    this.speaker.mute(window.is_muted);
    if (banner?.number !== before?.banner?.number) this.banner.show(banner, banner?.seconds);
    if (toast && toast.number !== before?.toast?.number) this.toast.show(toast, toast.seconds);
    this.window.value = window;
  }

  /** @param {Trouble | null} trouble */
  #troubled(trouble) {
    if (trouble?.speech && !this.trouble.value) {
      this.speaker.follow({ type: "Silence" });
      this.speaker.follow({ type: "Aside", words: trouble.speech, chime: "unseen" });
    }
    this.trouble.value = trouble;
  }

  /** @param {string} beat */
  #beat(beat) {
    const banner = this.window.value?.banner;
    if (banner) this.banner.show({ ...banner, beat }, BEAT_SHOWS_S);
  }
}

export const Inside = createContext(/** @type {{front: Front, key: number} | null} */ (null));

/** The front end, and a way to send the commands of the view that a component is in. */
export function useView() {
  const inside = useContext(Inside);
  if (!inside) throw new Error("A block must be inside a view.");
  /** @type {(command: Command, value?: unknown) => void} */
  const send = (command, value) => inside.front.send(inside.key, command, value);
  return { front: inside.front, send };
}
