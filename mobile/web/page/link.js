// What the front end needs of a referee, whether that runs in this browser or on a computer.
// referee/present/wire.py is the other end.
/** @import { Command, Cue, Drawing, Overlay, Window } from "./views.js" */

/**
 * Whatever has changed. `window`, `overlay` and `cues` are `Wire.news()`, parsed. The link adds the others.
 * @typedef {object} News
 * @property {Window} [window]
 * @property {Overlay | null} [overlay]
 * @property {Cue[]} [cues]
 * @property {{text: string, part: number | null}} [starting] Shown until the first window comes.
 * @property {Trouble | null} [trouble] Null once it has passed.
 */

/**
 * Python cannot be reached. One that is final takes the whole screen; any other lies above it, and taps are refused.
 * @typedef {object} Trouble
 * @property {string} headline
 * @property {string} detail
 * @property {string} [speech] Said aloud, for players whose eyes are on the cards.
 * @property {boolean} [isFinal]
 * @property {boolean} [leavesTapsWorking]
 * @property {{label: string, act: () => void}} [remedy] A button.
 */

/**
 * For `Wire.receive`, as JSON.
 * @typedef {{type: "do", command: Command, value: unknown, key: number} | {type: "hush", seconds: number}} Message
 */

/**
 * Each rejects with an Error whose message may be shown.
 * @typedef {object} Media
 * @property {(key: string, n: number) => Promise<ImageBitmap>} frame At the size it was filmed. The caller closes it.
 * @property {(key: string, n: number, zoomed: boolean) => Promise<Drawing>} marks In the frame's pixels.
 * @property {(key: string) => Promise<ArrayBuffer>} sound A WAV file.
 * @property {(key: string) => Promise<Blob>} file
 */

/**
 * @typedef {object} Link
 * @property {(hear: (news: News) => void) => void} listen Called once.
 * @property {(message: Message) => void} send They must arrive in order.
 * @property {HTMLElement} picture A box in which the link keeps one video or canvas with the raw live picture. The
 *   front end sizes it, turns it and keeps it in the document on every screen, so that a video goes on playing.
 * @property {Media} media
 * @property {Record<string, import("preact").ComponentChild>} [footnotes] To end the sheets of those names.
 * @property {(file: File, kind: "video" | "matches") => Promise<string>} [hand] Gives the path that Python will find it at.
 */

export { mediaFrom } from "./media.js";
