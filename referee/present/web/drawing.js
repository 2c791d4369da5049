// Drawings and icons on the screen.
/** @import { ComponentChildren } from "preact" */
/** @import { Media } from "./media.js" */
/** @import * as views from "./views.js" */
import { Frames } from "./frames.js";
import { ICONS } from "./kit.js";
import { fontsLoaded, paint, stillsIn } from "./paint.js";
import { createContext, h, useContext, useEffect, useLayoutEffect, useMemo, useRef } from "./preact.js";

const SHARPEST = 2; // pixels to a point. More is hard to see, and takes the processor from the referee
const RESTS_MS = 20; // between frames of a moving drawing, which makes about 30 a second whatever the screen's rate

/** Where the frames of replays come from, and who is told when one does not. */
export const Source = createContext(/** @type {{media: Media, complain: (error: unknown) => void}} */ ({}));

/** @param {{name: string | null}} props */
export function Icon({ name }) {
  return name ? h("span", { class: "icon", "aria-hidden": true, "data-glyph": ICONS[name] }) : null;
}

/**
 * As large a box of those proportions as there is room for.
 * @param {{ratio: number, children?: ComponentChildren}} props
 */
export function Pane({ ratio, children }) {
  return h("div", { class: ratio < 1 ? "pane tall" : "pane", style: { "--ratio": ratio } }, h("div", { class: "fit" }, children));
}

/** @param {{block: views.Drawing}} props */
export function Drawing({ block }) {
  const style = { "--ratio": block.width / block.height, "--tallest": `${block.tallest}px` };
  return h("div", { class: "drawing", style }, h(Canvas, { drawing: block }));
}

/**
 * It fills its parent.
 * @param {{drawing: views.Drawing}} props
 */
export function Canvas({ drawing }) {
  const { media, complain } = useContext(Source);
  const frames = useMemo(() => new Frames(media, () => repaint(), complain), [media]);
  const moving = drawing.shapes.filter((shape) => shape.type === "Moving");
  const script = JSON.stringify(moving);
  const began = useMemo(() => performance.now(), [script]);
  const { canvas, repaint } = useCanvas((pen) => {
    pen.scale(pen.canvas.width / drawing.width, pen.canvas.height / drawing.height);
    paint(pen, drawing, (clip, frame) => frames.get(clip, frame), (performance.now() - began) / 1000);
    return moving.length > 0;
  });
  useLayoutEffect(() => frames.want(stillsIn(drawing)), [frames, drawing]);
  useEffect(() => () => frames.want([]), [frames]);
  const { description } = drawing;
  return h("canvas", { ref: canvas, role: "img", "aria-label": description || undefined, "aria-hidden": !description });
}

/**
 * Keeps a canvas as sharp as the screen, and paints it whenever its component is drawn or its size changes.
 * @param {(pen: CanvasRenderingContext2D) => boolean} painter In the canvas's pixels. True if it is moving.
 */
export function useCanvas(painter) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const latest = useRef({ painter, request: 0 });
  latest.current.painter = painter;
  const paintNow = () => {
    cancelAnimationFrame(latest.current.request);
    latest.current.request = 0;
    const pen = canvas.current?.getContext("2d");
    if (!pen) return;
    const sharpness = Math.min(devicePixelRatio, SHARPEST);
    const [width, height] = [Math.round(pen.canvas.clientWidth * sharpness), Math.round(pen.canvas.clientHeight * sharpness)];
    if (pen.canvas.width !== width || pen.canvas.height !== height) Object.assign(pen.canvas, { width, height });
    pen.resetTransform();
    pen.clearRect(0, 0, width, height);
    if (latest.current.painter(pen)) setTimeout(repaint, RESTS_MS);
  };
  const repaint = () => {
    latest.current.request ||= requestAnimationFrame(paintNow);
  };
  useLayoutEffect(repaint);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(paintNow);
    if (canvas.current) observer.observe(canvas.current);
    fontsLoaded.then(repaint);
    return () => observer.disconnect();
  }, []);
  return { canvas, repaint };
}
