// What the front end needs of a referee, whether that runs in this browser or on a computer.
// referee/present/wire.py is the other end.
import type { ComponentChild } from "preact";
import type { Media } from "./media.js";
import type { Command, Cue, Overlay, Window } from "./views.js";

/** Whatever has changed. `window`, `overlay` and `cues` are `Wire.news()`, parsed. The link adds the others. */
export interface News {
  window?: Window;
  overlay?: Overlay | null;
  cues?: Cue[];
  starting?: { text: string; part: number | null }; // shown until the first window comes
  trouble?: Trouble | null; // null once it has passed
}

/** Python cannot be reached. One that is final takes the whole screen; any other lies above it, and taps are refused. */
export interface Trouble {
  headline: string;
  detail: string;
  speech?: string; // said aloud, for players whose eyes are on the cards
  isFinal?: boolean;
  leavesTapsWorking?: boolean;
  remedy?: { label: string; act: () => void }; // a button
}

/** For `Wire.receive`, as JSON. */
export type Message = { type: "do"; command: Command; value: unknown; key: number } | { type: "hush"; seconds: number };

export interface Link {
  listen(hear: (news: News) => void): void; // called once
  send(message: Message): void; // they must arrive in order
  // A box in which the link keeps one video or canvas with the raw live picture. The front end sizes it, turns it and
  // keeps it in the document on every screen, so that a video goes on playing.
  picture: HTMLElement;
  media: Media;
  footnotes?: Record<string, ComponentChild>; // to end the sheets of those names
  showEveryPicture?(isWanted: boolean): void; // otherwise the live picture may be frozen while it does not change
  hand?(file: File, kind: "video" | "matches"): Promise<string>; // gives the path that Python will find it at
}
