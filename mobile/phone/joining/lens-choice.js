// Offered while this phone is the camera, if it has several rear lenses. The computer knows nothing of them.
/** @import { Sender } from "./sender.js" */
import { h } from "../../web/page/preact.js";
import { useWatched } from "../../web/page/watched.js";

/** @param {{sender: Sender}} props */
export function LensChoice({ sender }) {
  const { names, open } = useWatched(sender.lenses);
  if (names.length < 2 || !open) return null;
  const buttons = names.map((name) => h("button", { "aria-pressed": name === open, onClick: () => sender.useLens(name) }, name));
  return h("div", { class: "choice", role: "group", "aria-label": "Rear lens" }, h("span", { class: "label" }, "Rear lens"), h("div", null, buttons));
}
