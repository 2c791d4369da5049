// Optical flow by dense inverse search (Kroeger and others, 2016), with the settings of OpenCV's fast preset: patches
// are matched from coarse to fine, blended into a field, and that field is smoothed.

/** @typedef {{width: number, height: number, values: Float32Array}} Plane */

const [PATCH, STRIDE, DESCENTS] = [8, 4, 8];
const STRIPES = 8; // a patch takes no hint from another stripe
const [REFINEMENTS, RELAXATIONS, OVERSHOOT] = [5, 5, 1.6];
const [SMOOTH, BRIGHTNESS, GRADIENT, FLAT, TINY] = [20, 5, 10, 0.01, 1e-4];

/** @type {(width: number, height: number, at: (x: number, y: number) => number) => Plane} */
const plane = (width, height, at) => {
  const values = new Float32Array(width * height);
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) values[y * width + x] = at(x, y);
  return { width, height, values };
};

/** @type {(picture: Plane, x: number, y: number) => number} */
const sample = ({ width, height, values }, x, y) => {
  x = Math.min(Math.max(x, 0), width - 1);
  y = Math.min(Math.max(y, 0), height - 1);
  const left = Math.min(x | 0, width - 2);
  const top = Math.min(y | 0, height - 2);
  const at = top * width + left;
  const upper = values[at] + (values[at + 1] - values[at]) * (x - left);
  return upper + (values[at + width] + (values[at + width + 1] - values[at + width]) * (x - left) - upper) * (y - top);
};

/** @type {(picture: Plane, width: number, height: number, times?: number) => Plane} */
const resized = (picture, width, height, times = 1) => {
  const [across, down] = [picture.width / width, picture.height / height];
  return plane(width, height, (x, y) => sample(picture, (x + 0.5) * across - 0.5, (y + 0.5) * down - 0.5) * times);
};

/**
 * The differences between each pixel's two neighbours, across and down.
 * @param {Plane} picture
 */
function slopes({ width, height, values }) {
  const [across, down] = [new Float32Array(values.length), new Float32Array(values.length)];
  for (let y = 0, n = 0; y < height; y++) {
    for (let x = 0; x < width; x++, n++) {
      across[n] = values[x < width - 1 ? n + 1 : n] - values[x ? n - 1 : n];
      down[n] = values[y < height - 1 ? n + width : n] - values[y ? n - width : n];
    }
  }
  return [across, down].map((slope) => ({ width, height, values: slope }));
}

/**
 * For each pixel of the first picture, how far across and down it has moved in the second.
 * @type {(first: Float32Array, second: Float32Array, height: number, width: number, finest: number) => Float32Array}
 */
export const flow = (first, second, height, width, finest) => {
  const [longer, shorter] = [Math.max(width, height), Math.min(width, height)];
  const coarsest = Math.min(Math.round(Math.log2(longer / (4 * PATCH))), Math.floor(Math.log2(shorter / PATCH)));
  const levels = [[first, second].map((values) => ({ width, height, values }))];
  for (let n = 1; n <= coarsest; n++) levels.push(levels[n - 1].map((one) => resized(one, width >> n, height >> n)));
  let field = [0, 1].map(() => plane(2, 2, () => 0));
  for (const [before, after] of levels.slice(finest).reverse()) {
    field = field.map((part) => resized(part, before.width, before.height, 2));
    field = blended(before, after, matched(before, after, field));
    refine(before, after, field);
  }
  const [across, down] = field.map((part) => resized(part, width, height, 2 ** finest).values);
  const both = new Float32Array(2 * across.length);
  for (let n = 0; n < across.length; n++) [both[2 * n], both[2 * n + 1]] = [across[n], down[n]];
  return both;
};

/**
 * Each patch's shift, starting from the field's or from a neighbour's if that fits better.
 * @type {(before: Plane, after: Plane, field: Plane[]) => Plane[]}
 */
const matched = (before, after, field) => {
  const { width, height } = before;
  const [columns, rows] = [width, height].map((side) => 1 + Math.floor((side - PATCH) / STRIDE));
  const [across, down] = slopes(before);
  const dx = plane(width, height, (x, y) => 2 * (sample(across, x, y - 0.5) + sample(across, x, y + 0.5))).values;
  const dy = plane(width, height, (x, y) => 2 * (sample(down, x - 0.5, y) + sample(down, x + 0.5, y))).values;
  const shifts = field.map((part) => plane(columns, rows, (x, y) => sample(part, x * STRIDE + 4, y * STRIDE + 4)));
  const [us, vs] = shifts.map((part) => part.values);
  const margin = 2 * PATCH;
  const stride = width + 2 * margin;
  const padded = plane(stride, height + 2 * margin, (x, y) => sample(after, x - margin, y - margin)).values;
  const pull = new Float64Array(2);

  /** @type {(x: number, y: number, u: number, v: number) => number} */
  const misfit = (x, y, u, v) => {
    const toX = Math.min(Math.max(x + u, 1 - PATCH), width - 1) + margin;
    const toY = Math.min(Math.max(y + v, 1 - PATCH), height - 1) + margin;
    const fx = toX % 1;
    const fy = toY % 1;
    let squares = 0;
    let pullX = 0;
    let pullY = 0;
    for (let row = 0; row < PATCH; row++) {
      let at = ((toY | 0) + row) * stride + (toX | 0);
      for (let n = (y + row) * width + x, end = n + PATCH; n < end; n++, at++) {
        const upper = padded[at] + (padded[at + 1] - padded[at]) * fx;
        const lower = padded[at + stride] + (padded[at + stride + 1] - padded[at + stride]) * fx;
        const apart = upper + (lower - upper) * fy - before.values[n];
        squares += apart * apart;
        pullX += apart * dx[n];
        pullY += apart * dy[n];
      }
    }
    pull[0] = pullX;
    pull[1] = pullY;
    return squares;
  };

  /** @type {(column: number, row: number, neighbours: number[]) => void} */
  const match = (column, row, neighbours) => {
    const [x, y, patch] = [column * STRIDE, row * STRIDE, row * columns + column];
    let least = misfit(x, y, us[patch], vs[patch]);
    for (const other of neighbours) {
      const tried = misfit(x, y, us[other], vs[other]);
      if (tried < least) [least, us[patch], vs[patch]] = [tried, us[other], vs[other]];
    }
    let [xx, yy, xy, u, v] = [0, 0, 0, us[patch], vs[patch]];
    for (let n = 0; n < PATCH * PATCH; n++) {
      const at = (y + (n >> 3)) * width + x + (n & 7);
      xx += dx[at] * dx[at];
      yy += dy[at] * dy[at];
      xy += dx[at] * dy[at];
    }
    const determinant = Math.max(xx * yy - xy * xy, 0.001);
    for (let step = 0, last = Infinity; step < DESCENTS; step++) {
      const now = misfit(x, y, u, v);
      u -= (yy * pull[0] - xy * pull[1]) / determinant;
      v -= (xx * pull[1] - xy * pull[0]) / determinant;
      if (now >= last) break;
      last = now;
    }
    if (Math.hypot(u - us[patch], v - vs[patch]) <= PATCH) [us[patch], vs[patch]] = [u, v];
  };

  const stripe = Math.ceil(rows / STRIPES);
  for (const way of [1, -1]) {
    for (let n = 0; n < rows * columns; n++) {
      const patch = way > 0 ? n : rows * columns - 1 - n;
      const [column, row] = [patch % columns, Math.floor(patch / columns)];
      const hasBeside = column - way >= 0 && column - way < columns;
      const hasAbove = row - way < rows && Math.floor((row - way) / stripe) === Math.floor(row / stripe);
      match(column, row, [...(hasBeside ? [patch - way] : []), ...(hasAbove ? [patch - way * columns] : [])]);
    }
  }
  return shifts;
};

/**
 * Each pixel follows the patches over it, and most those whose shift explains it.
 * @type {(before: Plane, after: Plane, shifts: Plane[]) => Plane[]}
 */
const blended = (before, after, [us, vs]) => {
  const { width, height } = before;
  const [across, down, weights] = [0, 1, 2].map(() => new Float32Array(width * height));
  us.values.forEach((u, patch) => {
    const [column, row, v] = [patch % us.width, Math.floor(patch / us.width), vs.values[patch]];
    const right = column === us.width - 1 ? width : column * STRIDE + PATCH;
    const bottom = row === us.height - 1 ? height : row * STRIDE + PATCH;
    for (let y = row * STRIDE; y < bottom; y++) {
      for (let x = column * STRIDE, n = y * width + x; x < right; x++, n++) {
        const weight = 1 / Math.max(Math.abs(sample(after, x + u, y + v) - before.values[n]), 1);
        across[n] += u * weight;
        down[n] += v * weight;
        weights[n] += weight;
      }
    }
  });
  return [across, down].map((sums) => ({ width, height, values: sums.map((sum, n) => sum / weights[n]) }));
};

/**
 * Moves the field towards one that is smooth and keeps each pixel's brightness and slopes.
 * @type {(before: Plane, after: Plane, field: Plane[]) => void}
 */
const refine = (before, after, [{ values: us }, { values: vs }]) => {
  const { width, height, values } = before;
  const moved = plane(width, height, (x, y) => sample(after, x + us[y * width + x], y + vs[y * width + x])).values;
  const [across, down] = slopes({ width, height, values: moved.map((level, n) => (level + values[n]) / 2) });
  const z = moved.map((level, n) => level - values[n]);
  const seconds = [...slopes(across), slopes(down)[1], ...slopes({ width, height, values: z })];
  const [ix, iy, xx, xy, yy, xz, yz] = [across, down, ...seconds].map((one) => one.values);
  const [du, dv, a11, a12, a22, b1, b2, ties] = Array.from({ length: 8 }, () => new Float32Array(values.length));
  for (let refinement = 0; refinement < REFINEMENTS; refinement++) {
    for (let y = 0, n = 0; y < height; y++) {
      for (let x = 0; x < width; x++, n++) {
        const norm = ix[n] ** 2 + iy[n] ** 2 + FLAT;
        const normX = xx[n] ** 2 + xy[n] ** 2 + FLAT;
        const normY = yy[n] ** 2 + xy[n] ** 2 + FLAT;
        const off = z[n] + ix[n] * du[n] + iy[n] * dv[n];
        const offX = xz[n] + xx[n] * du[n] + xy[n] * dv[n];
        const offY = yz[n] + xy[n] * du[n] + yy[n] * dv[n];
        const w = BRIGHTNESS / 2 / Math.sqrt((off * off) / norm + TINY) / norm;
        const slopeWeight = GRADIENT / 2 / Math.sqrt((offX * offX) / normX + (offY * offY) / normY + TINY);
        const wx = slopeWeight / normX;
        const wy = slopeWeight / normY;
        a11[n] = w * ix[n] * ix[n] + FLAT + wx * xx[n] * xx[n] + wy * xy[n] * xy[n];
        a12[n] = w * ix[n] * iy[n] + wx * xx[n] * xy[n] + wy * xy[n] * yy[n];
        a22[n] = w * iy[n] * iy[n] + FLAT + wx * xy[n] * xy[n] + wy * yy[n] * yy[n];
        b1[n] = -w * z[n] * ix[n] - wx * xx[n] * xz[n] - wy * xy[n] * yz[n];
        b2[n] = -w * z[n] * iy[n] - wx * xy[n] * xz[n] - wy * yy[n] * yz[n];
        const right = x < width - 1 ? n + 1 : n;
        const below = y < height - 1 ? n + width : n;
        const u = us[n] + du[n];
        const v = vs[n] + dv[n];
        const roughU = (us[right] + du[right] - u) ** 2 + (us[below] + du[below] - u) ** 2;
        const roughV = (vs[right] + dv[right] - v) ** 2 + (vs[below] + dv[below] - v) ** 2;
        ties[n] = SMOOTH / 2 / Math.sqrt(roughU + roughV + TINY); // to the right and below
      }
    }
    for (let sweep = 0; sweep < 2 * RELAXATIONS; sweep++) {
      for (let y = 0; y < height; y++) {
        for (let x = (y + sweep) & 1, n = y * width + x; x < width; x += 2, n += 2) {
          let tied = 0;
          let pullU = b1[n];
          let pullV = b2[n];
          for (let side = 0; side < 4; side++) {
            if (side === 0 ? !x : side === 1 ? !y : side === 2 ? x === width - 1 : y === height - 1) continue;
            const other = side === 0 ? n - 1 : side === 1 ? n - width : side === 2 ? n + 1 : n + width;
            const tie = ties[side < 2 ? other : n];
            tied += tie;
            pullU += tie * (us[other] + du[other] - us[n]);
            pullV += tie * (vs[other] + dv[other] - vs[n]);
          }
          du[n] += OVERSHOOT * ((pullU - dv[n] * a12[n]) / (a11[n] + tied) - du[n]);
          dv[n] += OVERSHOOT * ((pullV - du[n] * a12[n]) / (a22[n] + tied) - dv[n]);
        }
      }
    }
  }
  du.forEach((step, n) => ([us[n], vs[n]] = [us[n] + step, vs[n] + dv[n]]));
};
