// The live picture, with its overlay and its handles.
/** @import * as views from "./views.js" */
import { Canvas, Icon, Pane } from "./drawing.js";
import { useView } from "./front.js";
import { h, useLayoutEffect, useRef, useState } from "./preact.js";
import { useWatched } from "./watched.js";

const FINGER = 24; // points: a tap this near to a small card is meant for it
const MEASURES_EVERY_MS = 200;
/** @type {Record<string, views.Point>} */
const NUDGES = { ArrowLeft: [-0.01, 0], ArrowRight: [0.01, 0], ArrowUp: [0, -0.01], ArrowDown: [0, 0.01] };

/** @param {{camera: views.Camera}} props */
export function Camera({ camera: { is_mirrored, is_upside_down, handles } }) {
  const { front, send } = useView();
  const overlay = useWatched(front.overlay);
  const holder = useRef(/** @type {HTMLDivElement | null} */ (null));
  const [ratio, setRatio] = useState(() => proportions(front.link.picture));
  useLayoutEffect(() => {
    const [{ picture }, box] = [front.link, holder.current];
    box?.append(picture);
    const timer = setInterval(() => setRatio(proportions(picture)), MEASURES_EVERY_MS);
    return () => {
      clearInterval(timer);
      if (picture.parentNode === box) front.keeper.append(picture);
    };
  }, [front]);

  /** @param {MouseEvent} event */
  const tap = (event) => {
    if (!overlay || !holder.current) return;
    const { left, top, width } = holder.current.getBoundingClientRect();
    const scale = overlay.drawing.width / width;
    const [x, y] = [(event.clientX - left) * scale, (event.clientY - top) * scale];
    const reached = overlay.targets
      .map(([at, radius, command]) => ({ away: Math.hypot(at[0] - x, at[1] - y), radius, command }))
      .filter(({ away, radius }) => away <= Math.max(radius, FINGER * scale));
    const [nearest] = reached.sort((one, other) => one.away - other.away);
    if (nearest) send(nearest.command);
  };
  const transform = `scale(${is_mirrored === is_upside_down ? 1 : -1}, ${is_upside_down ? -1 : 1})`;
  return h(
    Pane,
    { ratio: ratio ?? (overlay ? overlay.drawing.width / overlay.drawing.height : 16 / 9) },
    h("div", { class: "waiting" }, h(Icon, { name: "camera" })),
    h("div", { ref: holder, class: "live", style: { transform } }),
    overlay && h("div", { class: "overlay", onClick: tap }, h(Canvas, { drawing: overlay.drawing })),
    handles.map((handle) => h(Handle, { handle })),
  );
}

/** @param {HTMLElement} picture */
function proportions(picture) {
  const shown = picture.querySelector("video:not([hidden]), canvas:not([hidden])");
  if (shown instanceof HTMLVideoElement) return shown.videoWidth / shown.videoHeight || null;
  return shown instanceof HTMLCanvasElement ? shown.width / shown.height || null : null;
}

/** @param {{handle: views.Handle}} props */
function Handle({ handle: { at, label, colour, command } }) {
  const { send } = useView();
  const button = useRef(/** @type {HTMLButtonElement | null} */ (null));
  const [held, setHeld] = useState(/** @type {views.Point | null} */ (null));
  /** @param {number} part */
  const inside = (part) => Math.min(Math.max(part, 0), 1);
  /** @param {PointerEvent} event */
  const drag = (event) => {
    const box = button.current?.parentElement?.getBoundingClientRect();
    if (!box || !button.current?.hasPointerCapture(event.pointerId)) return;
    /** @type {views.Point} */
    const to = [inside((event.clientX - box.left) / box.width), inside((event.clientY - box.top) / box.height)];
    setHeld(to);
    send(command, to);
  };
  /** @param {KeyboardEvent} event */
  const nudge = ({ key }) => NUDGES[key] && send(command, [at[0] + NUDGES[key][0], at[1] + NUDGES[key][1]]);
  const [x, y] = held ?? at;
  return h(
    "button",
    {
      ref: button,
      class: "handle",
      style: { left: `${x * 100}%`, top: `${y * 100}%`, "--colour": colour },
      onPointerDown: (/** @type {PointerEvent} */ event) => button.current?.setPointerCapture(event.pointerId),
      onPointerMove: drag,
      onLostPointerCapture: () => setHeld(null),
      onKeyDown: nudge,
    },
    h(Icon, { name: "drag" }),
    h("span", null, label),
  );
}
