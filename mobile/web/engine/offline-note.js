// The state of the offline copy in words, for Home and for the check of the phone.
import { Status } from "../page/blocks.js";
import { Icon } from "../page/drawing.js";
import { h } from "../page/preact.js";
import { useWatched } from "../page/watched.js";
import { copy } from "./offline.js";
/** @import { Copy } from "./offline.js" */

const ADVICE = {
  network: "The download did not finish. Check the connection, and I will try again.",
  site: "The site did not send all its files. It may be in the middle of an update. I will try again.",
  room: "This device has no room for the app's files. Free about 100 MB, and I will try again.",
  storage: "The browser would not store the app's files. I will try again.",
  refused: "The browser will not keep this site. Use a tab that is not private, allow site data, and install the site's certificate if it warned about it.",
  reopen: "An update has been downloaded. Close the app and open it again.",
};

/** @param {Copy} copy */
export function worded({ isReady, why, lacksDemo }) {
  if (isReady) return { headline: lacksDemo ? "Ready for offline use, except the demo" : "Ready for offline use", advice: "" };
  return why ? { headline: "Not ready for offline use", advice: ADVICE[why] } : { headline: "Saving for offline use…", advice: "" };
}

/** It keeps its line while it has nothing to say, so that the menu does not move under a finger. */
export function OfflineNote() {
  const now = useWatched(copy);
  const { headline, advice } = now ? worded(now) : { headline: "", advice: "" };
  if (advice) return h("div", { class: "offline" }, h(Status, { block: { type: "Status", icon: "warning", tone: "plain", headline, detail: advice } }));
  return h("p", { class: "offline", role: "status", "data-tone": now?.isReady ? "good" : "soft" }, now && h(Icon, { name: now.isReady ? "ready" : "import" }), headline);
}
