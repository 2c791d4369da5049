// The link to a referee that runs on a computer. mobile/phone/guests.py is the other end.
/** @import { Link, Message, News, Trouble } from "../../web/page/link.js" */
/** @import { Window } from "../../web/page/views.js" */
import { mediaFrom } from "../../web/page/media.js";
import { h } from "../../web/page/preact.js";
import { stored } from "../../web/page/stored.js";
import { pause } from "../../web/page/time.js";
import { Refusal, ask } from "./asking.js";
import { LensChoice } from "./lens-choice.js";
import { Sender } from "./sender.js";

const RETRY_MS = 500;
const FORGOTTEN = 410;
const SLOWEST_MEDIA_MS = 60_000;
const LOST = {
  headline: "No connection",
  detail: "Check the Wi-Fi, and that the referee is still open on the computer. I will keep trying.",
};
// With no camera, nobody is judging, and the computer may have no loudspeaker to say so.
const HOLD_ON = { headline: "Hold on", detail: `No connection. ${LOST.detail}`, speech: "Hold on. I have lost the connection." };
const CERTIFICATE = h(
  "details",
  null,
  h("summary", null, "To stop the browser's warning"),
  "Install ",
  h("a", { href: "/certificate.crt" }, "this computer's certificate"),
  ". On an iPhone or iPad, allow it under Settings, Profile Downloaded. Then switch it on under General, About, Certificate Trust Settings.",
);

/** @implements {Link} */
export class ComputerLink {
  picture = document.createElement("div");
  media = mediaFrom((path) => fetchMedia(path));
  #sender = new Sender();
  footnotes = { Role: [h(LensChoice, { sender: this.#sender }), CERTIFICATE] };
  /** @type {Window | null} */
  #window = null;
  /** @type {Message[]} */
  #outbox = [];
  #isSending = false;
  /** @type {(news: News) => void} */
  #hear = () => {};

  constructor() {
    this.picture.append(this.#sender.video);
  }

  /** @param {(news: News) => void} hear */
  async listen(hear) {
    this.#hear = hear;
    let [hasJoined, after, failures] = [false, "", 0];
    for (;;) {
      let answer;
      try {
        if (!hasJoined) await ask("join", { query: { muted: stored("localStorage", "muted") ?? "" }, body: "" });
        hasJoined = true;
        answer = await (await ask("view", { query: { after } })).json();
      } catch (error) {
        if (error instanceof Refusal && error.status === FORGOTTEN) hasJoined = false;
        else if (error instanceof Refusal && error.status < 500) return this.#end(error.message);
        // One failure may be only a connection that had gone stale while the phone slept.
        else if (++failures > 1) hear({ trouble: this.#lost() });
        after = "";
        await pause(failures > 1 ? RETRY_MS : 0);
        continue;
      }
      [after, failures] = [String(answer.count), 0];
      if (answer.news.window) this.#follow(answer.news.window);
      hear({ ...answer.news, trouble: null });
    }
  }

  /** @param {Message} message */
  send(message) {
    if (message.type === "hush") this.#sender.hush(message.seconds);
    if (message.type === "hush" && this.#window?.is_camera) return; // its own sound is marked as it is sent
    // Of a drag or a run of keys that is still waiting, only the end matters.
    const kind = (/** @type {Message | undefined} */ one) => (one?.type === "do" ? one.value !== null && JSON.stringify([one.key, one.command]) : one?.type);
    if (kind(message) && kind(message) === kind(this.#outbox.at(-1))) this.#outbox.pop();
    this.#outbox.push(message);
    if (!this.#isSending) this.#sendAll();
  }

  // Requests may overtake each other, so only one is ever on its way. None is sent twice, or late.
  async #sendAll() {
    this.#isSending = true;
    for (let message; (message = this.#outbox.shift()); ) {
      try {
        await ask("message", { body: JSON.stringify(message) });
      } catch (error) {
        if (error instanceof Refusal) continue;
        this.#outbox = [];
        if (message.type === "do") this.#hear({ trouble: this.#lost() });
      }
    }
    this.#isSending = false;
  }

  /** @param {Window} window */
  #follow(window) {
    if (window.is_muted !== this.#window?.is_muted) stored("localStorage", "muted", window.is_muted ? "1" : "");
    this.#sender.follow(window.is_camera ? { rear: window.uses_rear_camera } : null);
    this.#window = window;
  }

  /** @returns {Trouble} */
  #lost() {
    return this.#window?.is_camera && this.#window.stays_awake ? HOLD_ON : LOST;
  }

  /** @param {string} words A headline, and a line of advice. */
  #end(words) {
    const [headline = "", detail = ""] = words.split(/(?<=\.) (.*)/);
    this.#sender.follow(null);
    this.#hear({ trouble: { headline: headline.replace(/\.$/, ""), detail, isFinal: true } });
  }
}

/** @param {string} path */
async function fetchMedia(path) {
  try {
    return await (await ask(`media/${path}`, { patienceMs: SLOWEST_MEDIA_MS })).blob();
  } catch (error) {
    throw error instanceof Refusal ? error : new Error(LOST.headline, { cause: error });
  }
}
