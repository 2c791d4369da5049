// The check as the player sees it, and where it is offered.
/** @import { ComponentChildren } from "preact" */
/** @import { Block, View } from "../views.js" */
/** @import { Check, Progress, Result } from "./check.js" */
import { Status } from "../blocks.js";
import { Bar } from "../controls.js";
import { Icon } from "../drawing.js";
import { h, useLayoutEffect, useRef, useState } from "../preact.js";
import { report, verdict } from "./report.js";

const TITLE = "Check this phone";
const SETTINGS = ["Home", "Options", "Choosing", "Role", "Storage"];
const LOOKS = { good: ["ready", "good"], limited: ["info", "warn"], failed: ["warning", "bad"], untried: ["less", "soft"] };

/**
 * Python's views do not offer the check, since only a browser has it. The page adds it to the settings, and to any view
 * which says that the camera or the referee has failed.
 * @param {View} view
 */
export function offersCheck({ name, status, columns }) {
  const saysFailure = (/** @type {Block | null} */ block) =>
    (block?.type === "Status" && block.icon === "warning" && block.tone === "bad") || (block && "icon" in block && block.icon === "no_camera");
  return SETTINGS.includes(name) || [status, ...columns.flat()].some(saysFailure);
}

/** @param {{check: Check, isBare?: boolean}} props */
export function CheckButton({ check, isBare }) {
  const look = isBare ? { class: "button bare checking", "data-look": "quiet", "aria-label": TITLE, title: TITLE } : { class: "button" };
  return h("button", { ...look, onClick: () => check.run() }, h(Icon, { name: "settings" }), !isBare && h("span", null, TITLE));
}

/**
 * A dialog, so that it can lie over anything, and Android's Back closes it.
 * @param {{check: Check, progress: Progress, children?: ComponentChildren}} props The children are the calls of a match that goes on.
 */
export function CheckSheet({ check, progress: { results, hasEnded }, children }) {
  const dialog = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const list = useRef(/** @type {HTMLDivElement | null} */ (null));
  useLayoutEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector("h1")?.focus();
    list.current?.prepend(check.preview);
  }, [check]);
  useLayoutEffect(() => list.current?.scrollTo(0, 0), [hasEnded]);
  const close = () => check.close();
  const part = (results.length + 0.5) / check.trials.length;
  return h(
    "dialog",
    { ref: dialog, class: "shade", "aria-label": TITLE, onClose: close, onKeyDown: (/** @type {Event} */ event) => event.stopPropagation() },
    h("div", { class: "alerts", role: "alert" }, children),
    h(
      "section",
      { class: "sheet", "data-name": "Check", "aria-busy": !hasEnded },
      h(
        "header",
        null,
        h("div", { class: "back" }, h("button", { class: "button bare", "data-look": "quiet", "aria-label": "Close", onClick: close }, h(Icon, { name: "close" }))),
        h("h1", { tabIndex: -1 }, TITLE),
      ),
      h(
        "div",
        { ref: list, class: "columns" },
        h(
          "div",
          { class: "column" },
          hasEnded ? h(Status, { block: verdict(results) }) : h(Bar, { block: { type: "Bar", part, label: "Point the camera at the table. This takes about 20 seconds." } }),
          check.trials.map(({ name }, n) => h(Line, { name, result: results[n], isNext: n === results.length })),
          hasEnded && !check.isCameraInUse && h("button", { class: "button", onClick: () => check.run(!check.isRear) }, `Check with the ${check.isRear ? "front" : "rear"} camera`),
          hasEnded && h("details", null, h("summary", null, "The report. It holds no names, and nothing is sent."), h("pre", null, report(results))),
        ),
      ),
      hasEnded && h(Ending, { check, results }),
    ),
  );
}

/** @param {{name: string, result: Result | undefined, isNext: boolean}} props */
function Line({ name, result, isNext }) {
  const [icon, tone] = result ? LOOKS[result.state] : [null, "soft"];
  return h(
    "div",
    { class: "finding", role: "group", "aria-label": name, "data-state": result?.state },
    h("span", { class: "mark", "data-tone": tone }, isNext ? h("span", { class: "spinner" }) : h(Icon, { name: icon })),
    h(
      "span",
      { class: "wording" },
      h("span", { class: "title" }, name),
      result && h("span", { class: "detail" }, result.found),
      result?.limits.map((limit) => h("span", { class: "detail", "data-tone": tone }, limit)),
    ),
  );
}

/** @param {{check: Check, results: Result[]}} props */
function Ending({ check, results }) {
  const [label, setLabel] = useState("Copy the report");
  /** @param {MouseEvent} event */
  const copy = async (event) => {
    const text = /** @type {Element} */ (event.currentTarget).closest(".sheet")?.querySelector("pre");
    try {
      await navigator.clipboard.writeText(report(results));
      setLabel("Copied");
    } catch {
      // The browser has refused, so the text is selected for its own Copy.
      text?.closest("details")?.setAttribute("open", "");
      text?.scrollIntoView();
      if (text) getSelection()?.selectAllChildren(text);
      setLabel("Copy the text above");
    }
  };
  return h(
    "footer",
    { "data-count": 2 },
    h("button", { class: "button", onClick: () => check.run(check.isRear) }, "Check again"),
    h("button", { class: "button", "data-look": "primary", "aria-live": "polite", onClick: copy }, label),
  );
}
