/** @import * as views from "./views.js" */
import { h } from "./preact.js";
import { written } from "./text.js";

/** @param {{block: views.Scoreboard}} props */
export function Scoreboard({ block: { seats, title, piles, facing } }) {
  const sizes = piles.map(([name, size]) => h("span", { class: "pile" }, h("span", null, name), " ", h("b", null, written(size))));
  return h(
    "div",
    { class: facing ? "scoreboard facing" : "scoreboard" },
    h(Seat, { seat: seats[0] }),
    h("div", { class: "middle" }, h("strong", null, title), sizes),
    h(Seat, { seat: seats[1] }),
  );
}

/** @param {{seat: views.Seat}} props */
function Seat({ seat: { name, tone, number, meaning, notes } }) {
  return h(
    "div",
    { class: "seat", "data-tone": tone, style: { "--letters": Math.max(number.length, 2) } },
    h("bdi", null, name),
    h("span", { class: "count" }, h("b", { key: number, class: /[69]/.test(number) ? "two-way" : undefined }, number), " ", h("span", null, meaning)),
    h("span", { class: "notes" }, notes.map((note) => h("span", null, note))),
  );
}
