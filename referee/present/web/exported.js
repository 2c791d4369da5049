// Starts an exported page, which holds all that it shows. referee/present/share/pages.py is the other end.
/** @import { Media } from "./media.js" */
/** @import { Playback } from "./player.js" */
/** @import { Clip, Shape } from "./views.js" */
import { audio } from "./audio.js";
import { Drawing, Source } from "./drawing.js";
import { mediaFrom } from "./media.js";
import { Player, tool } from "./player.js";
import { h, render, useLayoutEffect, useState } from "./preact.js";

/**
 * @typedef {object} Packed
 * @property {Clip} clip
 * @property {Record<string, string>} answers Those of `Wire.media` in base64, by their paths without the key.
 * @property {Shape[]} shapes
 * @property {number[][][]} marks Each frame's shapes: plain, plain and zoomed, as evidence, and as evidence and zoomed.
 */

/** @param {string} base64 */
const blobOf = (base64) => new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);

for (const box of document.querySelectorAll("[data-drawing]")) {
  // Where scripts do not run, the bare stills are what shows.
  const stills = [...box.querySelectorAll("img")];
  /** @type {Media["frame"]} */
  const frame = (_, n) => createImageBitmap(blobOf(stills[n].src.split(",")[1]), { resizeWidth: stills[n].width, resizeHeight: stills[n].height });
  const block = JSON.parse(box.getAttribute("data-drawing") ?? "");
  box.replaceChildren();
  render(h(Source.Provider, { value: { media: /** @type {Media} */ ({ frame }), complain: console.error } }, h(Drawing, { block })), box);
}

const replay = document.querySelector("#replay");
if (replay) {
  for (const tap of ["click", "keydown"]) addEventListener(tap, () => audio.resume(), true); // Safari is silent until then
  render(h(Replay, JSON.parse(document.querySelector("#packed")?.textContent ?? "")), replay);
}

/** @param {Packed} packed */
function Replay(packed) {
  const { clip } = packed;
  const [media] = useState(() => unpack(packed));
  const [hasEvidence, setEvidence] = useState(false);
  useLayoutEffect(() => void document.querySelector("#evidence")?.toggleAttribute("hidden", !hasEvidence), [hasEvidence]);

  /** @param {Playback} playback */
  const more = ({ frame, goTo, playOrPause }) => {
    document.onkeydown = (event) => {
      const act = { ArrowLeft: () => goTo(frame - 1), ArrowRight: () => goTo(frame + 1), " ": playOrPause }[event.key];
      if (!act || (event.key === " " && event.target instanceof HTMLButtonElement)) return;
      event.preventDefault();
      act();
    };
    const ms = Math.round((clip.times[frame] - clip.call_t) * 1000);
    return h(
      "div",
      { class: "tools" },
      tool("Evidence", "info", () => setEvidence(!hasEvidence), hasEvidence ? "chosen" : "plain"),
      tool("To the call", "challenge", () => goTo(clip.key_frame)),
      h("output", null, `Frame ${frame + 1} of ${clip.times.length}, ${Math.abs(ms)} ms ${ms < 0 ? "before" : "after"} the call`),
    );
  };
  const key = hasEvidence ? "evidence" : "plain";
  return h(Source.Provider, { value: { media, complain: console.error } }, h(Player, { clip: { ...clip, key }, more }));
}

/**
 * @param {Packed} packed
 * @returns {Media}
 */
function unpack({ answers, shapes, marks }) {
  return {
    ...mediaFrom(async (path) => blobOf(answers[path.replace(/\/(plain|evidence)/, "")])),
    marks: async (key, n, isZoomed) => ({ shapes: marks[n][(key === "evidence" ? 2 : 0) + Number(isZoomed)].map((one) => shapes[one]) }),
  };
}
