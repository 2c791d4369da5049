// The front end's entry point.
/** @import { Extras } from "./front.js" */
/** @import { Link } from "./link.js" */
import { App } from "./app.js";
import { CONNECTION } from "./check/connection.js";
import { Front } from "./front.js";
import { h, render } from "./preact.js";
import { keepAwake, takeOverBack } from "./system.js";
import { guardTaps } from "./taps.js";

/**
 * @param {Link} link
 * @param {Extras} extras By default those of a phone that has joined a computer.
 */
export function start(link, extras = { trials: [CONNECTION] }) {
  const front = new Front(link, extras);
  const root = Object.assign(document.createElement("div"), { className: "app" });
  document.body.replaceChildren(root, front.keeper);
  for (const tap of ["touchend", "click"]) addEventListener(tap, () => front.speaker.wake(), true);
  guardTaps();
  takeOverBack(front);
  keepAwake(front);
  front.check.progress.watch(() => link.showEveryPicture?.(Boolean(front.check.progress.value))); // the check counts them
  render(h(App, { front }), root);
  link.listen((news) => front.hear(news));
}
