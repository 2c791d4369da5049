// The front end's entry point.
/** @import { Link } from "./link.js" */
import { App } from "./app.js";
import { Front } from "./front.js";
import { h, render } from "./preact.js";
import { keepAwake, takeOverBack } from "./system.js";

/** @param {Link} link */
export function start(link) {
  const front = new Front(link);
  const root = Object.assign(document.createElement("div"), { className: "app" });
  document.body.replaceChildren(root, front.keeper);
  for (const tap of ["touchend", "click"]) addEventListener(tap, () => front.speaker.wake(), true);
  takeOverBack(front);
  keepAwake(front);
  render(h(App, { front }), root);
  link.listen((news) => front.hear(news));
}
