// Any block, and those that only show something.
/** @import { FunctionComponent } from "preact" */
/** @import * as views from "./views.js" */
import { Bar, Button, Choice, Field, Item, Stepper, Toggle, Wording } from "./controls.js";
import { Download } from "./download.js";
import { Drawing, Icon } from "./drawing.js";
import { h } from "./preact.js";
import { Scoreboard } from "./scoreboard.js";
import { written } from "./text.js";

/** @type {{[Block in views.Block as Block["type"]]: FunctionComponent<{block: Block}>}} */
const KINDS = { Text, Button, Toggle, Choice, Field, Stepper, Item, Status, Table, Bar, Scoreboard, Drawing, Download, Group };

/** @param {{blocks: views.Block[]}} props */
export function Blocks({ blocks }) {
  // Each is known by its place among its own kind, so that a field keeps the keyboard when a warning appears above it.
  // A line of a list is known by its command, so that a call which comes under a finger does not take the tap.
  const counts = new Map();
  return blocks.map((block) => {
    const name = block.type === "Item" ? JSON.stringify(block.command) : block.type;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    const kind = /** @type {FunctionComponent<{block: views.Block}>} */ (KINDS[block.type]);
    return h(kind, { key: `${name} ${counts.get(name)}`, block });
  });
}

/** @param {{block: views.Text}} props */
function Text({ block: { text, size, tone, centred, icon } }) {
  const isHeading = size !== "small" && size !== "body";
  return h(
    isHeading ? "h2" : "p",
    { class: centred ? "text centred" : "text", "data-size": size, "data-tone": tone },
    h(Icon, { name: icon }),
    h("span", null, written(text)),
  );
}

/** @param {{block: views.Status}} props */
export function Status({ block: { icon, tone, headline, detail } }) {
  return h("div", { class: "status", role: "status", "data-ground": tone }, h(Icon, { name: icon }), h(Wording, { title: headline, detail }));
}

/** @param {{block: views.Table}} props */
function Table({ block: { heads, rows, tones } }) {
  const head = heads.map((text, n) => h("th", { scope: "col", "data-tone": tones[n] }, written(text)));
  const body = rows.map(([name = "", ...cells]) =>
    h("tr", null, h("th", { scope: "row" }, written(name)), cells.map((text) => h("td", null, written(text)))),
  );
  return h("div", { class: "table" }, h("table", null, heads.some(Boolean) && h("thead", null, h("tr", null, head)), h("tbody", null, body)));
}

/** @param {{block: views.Group}} props */
function Group({ block: { blocks, title, across, ground } }) {
  return h(
    "section",
    { class: "group", "data-ground": ground },
    title && h("h2", { class: "label" }, written(title)),
    h("div", { class: across ? "across" : "down" }, h(Blocks, { blocks })),
  );
}
