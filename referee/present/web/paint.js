// Paints drawings on a canvas: for the screen, an exported page, a result card and a reel alike.
/** @import { Area, Drawing, Label, Moving, Outline, Plain, PlayingCard, Point, Still } from "./views.js" */
import { ICONS, PALETTE } from "./kit.js";
import { written } from "./text.js";

/** @typedef {CanvasRenderingContext2D} Pen */
/** @typedef {(clip: string, frame: number) => ImageBitmap | undefined} Pictures */

const FONT = "system-ui, sans-serif";
const TYPE_SIZE = 100; // text is set at this size and scaled, since browsers enlarge or round very small type
const CARD_LENGTH = 1.4;

/** A canvas does not wait for a font, so paint again once this is done. */
export const fontsLoaded = document.fonts.load(`${TYPE_SIZE}px Icons`, ICONS.check).catch(() => {});

/**
 * @param {Drawing} drawing
 * @returns {[string, number][]} The frames of replays that it shows.
 */
export function stillsIn(drawing) {
  const shapes = drawing.shapes.map((shape) => (shape.type === "Moving" ? shape.shape : shape));
  return shapes.filter((shape) => shape.type === "Still").map((still) => [still.clip, still.frame]);
}

/**
 * @param {Pen} pen Already scaled to the drawing's units.
 * @param {{shapes: Drawing["shapes"], seconds?: number}} drawing
 * @param {Pictures} pictures
 * @param {number} t Seconds since it began to move.
 */
export function paint(pen, drawing, pictures, t = 0) {
  for (const shape of drawing.shapes) {
    pen.save();
    if (shape.type !== "Moving") paintShape(pen, shape, pictures);
    else if (pose(pen, shape, drawing.seconds ? t % drawing.seconds : t)) paintShape(pen, shape.shape, pictures);
    pen.restore();
  }
}

/**
 * @param {Pen} pen
 * @param {ImageBitmap} picture
 * @param {Area | null} crop
 * @param {Area} area
 */
export function paintFrame(pen, picture, crop, area) {
  pen.drawImage(picture, ...(crop ?? [0, 0, picture.width, picture.height]), ...area);
}

/**
 * False if it does not show at that time.
 * @param {Pen} pen
 * @param {Moving} moving
 * @param {number} t
 */
function pose(pen, { poses }, t) {
  const n = poses.findLastIndex(([time]) => time <= t);
  const from = poses[n];
  const to = poses[n + 1] ?? from;
  if (!from || !to || t > to[0]) return false;
  const part = to[0] > from[0] ? (t - from[0]) / (to[0] - from[0]) : 0;
  /** @param {1 | 2 | 3} index */
  const between = (index) => from[index] + (to[index] - from[index]) * part;
  pen.transform(between(3), 0, 0, 1, between(1), between(2));
  return true;
}

/**
 * @param {Pen} pen
 * @param {Plain} shape
 * @param {Pictures} pictures
 */
function paintShape(pen, shape, pictures) {
  switch (shape.type) {
    case "Outline":
      return outline(pen, shape);
    case "Patch":
      return patch(pen, shape.area, shape.fill, shape.radius);
    case "Disc":
      pen.beginPath();
      pen.arc(...shape.at, shape.radius, 0, 2 * Math.PI);
      return fill(pen, shape.fill);
    case "Label":
      return label(pen, shape);
    case "Symbol":
      // The glyphs fill the square that stands on the baseline.
      return letter(pen, ICONS[shape.icon] ?? "", [shape.at[0], shape.at[1] + shape.size / 2], shape.size, shape.colour, `${TYPE_SIZE}px Icons`);
    case "PlayingCard":
      return playingCard(pen, shape);
    case "Still":
      return still(pen, shape, pictures);
  }
}

/**
 * @param {Pen} pen
 * @param {string} colour
 */
function fill(pen, colour) {
  pen.fillStyle = colour;
  pen.fill();
}

/**
 * @param {Pen} pen
 * @param {Area} area
 * @param {string} colour
 * @param {number} radius
 */
function patch(pen, area, colour, radius) {
  pen.beginPath();
  pen.roundRect(...area, Math.max(radius, 0));
  fill(pen, colour);
}

/**
 * @param {Pen} pen
 * @param {Point[]} points
 */
function trace(pen, points) {
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
}

/**
 * @param {Pen} pen
 * @param {Outline} shape
 */
function outline(pen, { points, stroke, width, fill: inside, closed, dashed, arrow }) {
  const [before, tip] = points.slice(-2);
  const head = arrow && before && tip ? arrowHead(before, tip, width) : null;
  trace(pen, head ? [...points.slice(0, -1), head.neck] : points);
  if (closed) pen.closePath();
  if (inside) fill(pen, inside);
  if (!stroke) return;
  Object.assign(pen, { strokeStyle: stroke, lineWidth: width, lineJoin: "round", lineCap: dashed ? "butt" : "round" });
  if (dashed) pen.setLineDash([width * 3, width * 2.5]);
  pen.stroke();
  if (!head) return;
  trace(pen, head.corners);
  fill(pen, stroke);
}

/**
 * @param {Point} from
 * @param {Point} tip
 * @param {number} width Of the shaft.
 * @returns {{neck: Point, corners: Point[]}}
 */
function arrowHead([x0, y0], [x, y], width) {
  const shaft = Math.hypot(x - x0, y - y0) || 1;
  const part = Math.min((width * 3.5) / shaft, 1);
  const [dx, dy] = [(x - x0) * part, (y - y0) * part];
  const [nx, ny] = [x - dx, y - dy];
  return { neck: [nx, ny], corners: [[x, y], [nx - dy * 0.55, ny + dx * 0.55], [nx + dy * 0.55, ny - dx * 0.55]] };
}

/** @param {boolean} bold */
const font = (bold) => `${bold ? 700 : 400} ${TYPE_SIZE}px ${FONT}`;

/**
 * @param {Pen} pen
 * @param {string} text
 * @param {Point} at The middle of its baseline.
 * @param {number} size
 * @param {string} colour
 * @param {string} face
 */
function letter(pen, text, at, size, colour, face) {
  pen.save();
  pen.transform(size / TYPE_SIZE, 0, 0, size / TYPE_SIZE, ...at);
  Object.assign(pen, { font: face, fillStyle: colour, textAlign: "center", direction: "ltr" });
  pen.fillText(written(text), 0, 0);
  pen.restore();
}

/**
 * @param {Pen} pen
 * @param {Label} shape
 */
function label(pen, { at: [x, y], text, size: wanted, colour, ground, anchor, bold, widest }) {
  pen.font = font(bold);
  const ems = pen.measureText(written(text)).width / TYPE_SIZE;
  const size = Math.min(wanted, (widest ?? Infinity) / ems);
  const width = ems * size;
  const middle = x + { start: width / 2, middle: 0, end: -width / 2 }[anchor];
  if (ground) patch(pen, [middle - width / 2 - size * 0.4, y - size * 0.725, width + size * 0.8, size * 1.45], ground, size * 0.4);
  letter(pen, text, [middle, y + size * 0.36], size, colour, font(bold));
}

/**
 * @param {Pen} pen
 * @param {PlayingCard} shape
 */
function playingCard(pen, { at, width, rank, suit, red, degrees }) {
  pen.transform(width, 0, 0, width, ...at);
  pen.rotate((degrees * Math.PI) / 180);
  /** @type {(grown: number, lower?: number) => Area} */
  const card = (grown, lower = 0) => [-0.5 - grown, -CARD_LENGTH / 2 - grown + lower, 1 + 2 * grown, CARD_LENGTH + 2 * grown];
  patch(pen, card(0.02, 0.01), "#0000004d", 0.12);
  patch(pen, card(0), PALETTE.PAPER, 0.1);
  if (rank) {
    const ink = red ? PALETTE.RED : PALETTE.DARK_INK;
    letter(pen, rank, [0, -0.08], 0.56, ink, font(true));
    letter(pen, suit, [0, 0.52], 0.62, ink, font(false));
  } else {
    patch(pen, card(-0.08), PALETTE.BLUE, 0.05);
    letter(pen, "♦", [0, 0.18], 0.5, `${PALETTE.PAPER}73`, font(false));
  }
}

/**
 * @param {Pen} pen
 * @param {Still} shape
 * @param {Pictures} pictures
 */
function still(pen, { area, clip, frame, crop }, pictures) {
  const picture = pictures(clip, frame);
  if (picture) paintFrame(pen, picture, crop, area);
  else patch(pen, area, PALETTE.RAISED, 0);
}
