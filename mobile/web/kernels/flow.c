// Optical flow by dense inverse search (Kroeger and others, 2016), with the settings of OpenCV's fast preset: patches
// are matched from coarse to fine, blended into a field, and that field is smoothed.
#include "kernels.h"

enum { PATCH = 8, STRIDE = 4, DESCENTS = 8, MARGIN = 2 * PATCH, REFINEMENTS = 5, RELAXATIONS = 5, MOST_LEVELS = 16 };
enum { STRIPES = 8 };  // a patch takes no hint from another stripe
static const float OVERSHOOT = 1.6, SMOOTH = 20, BRIGHTNESS = 5, GRADIENT = 10, FLAT = 0.01, TINY = 1e-4;

typedef struct { int width, height; float *at; } Plane;
typedef struct { Plane across, down; } Field;
typedef struct { Plane before, padded, dx, dy; float pull_x, pull_y; } Search;

#define EACH(plane) for (int y = 0, n = 0; y < (plane).height; y++) for (int x = 0; x < (plane).width; x++, n++)
#define PLANE(w, h, value) ({ Plane made_ = blank(w, h); EACH(made_) made_.at[n] = (value); made_; })

static Plane blank(int width, int height) { return (Plane){width, height, scratch(width * height * sizeof(float))}; }
static float squared(float value) { return value * value; }

static inline float sample(Plane p, float x, float y) {
  x = CLAMP(x, 0.f, p.width - 1.f), y = CLAMP(y, 0.f, p.height - 1.f);
  int left = MIN((int)x, p.width - 2), top = MIN((int)y, p.height - 2);
  const float *upper = p.at + top * p.width + left, *lower = upper + p.width;
  float above = upper[0] + (upper[1] - upper[0]) * (x - left);
  return above + (lower[0] + (lower[1] - lower[0]) * (x - left) - above) * (y - top);
}

static Plane resized(Plane p, int width, int height, float times) {
  float across = (float)p.width / width, down = (float)p.height / height;
  return PLANE(width, height, sample(p, (x + .5f) * across - .5f, (y + .5f) * down - .5f) * times);
}

// The differences between each pixel's two neighbours.
static Field slopes(Plane p) {
  return (Field){PLANE(p.width, p.height, p.at[n + (x < p.width - 1)] - p.at[n - (x > 0)]),
                 PLANE(p.width, p.height, p.at[n + p.width * (y < p.height - 1)] - p.at[n - p.width * (y > 0)])};
}

// Of the patch at (x, y) if it has moved by (u, v). It also leaves the pull towards a better shift.
static float misfit(Search *search, int x, int y, float u, float v) {
  int width = search->before.width, stride = search->padded.width;
  float to_x = CLAMP(x + u, 1.f - PATCH, width - 1.f) + MARGIN, across = to_x - (int)to_x;
  float to_y = CLAMP(y + v, 1.f - PATCH, search->before.height - 1.f) + MARGIN, down = to_y - (int)to_y;
  __f32x4 squares = {0}, pull_x = {0}, pull_y = {0};
#define FOUR(at) ((__f32x4)wasm_v128_load(at))
  for (int part = 0; part < PATCH * 2; part++) {
    const float *at = search->padded.at + ((int)to_y + part / 2) * stride + (int)to_x + part % 2 * 4;
    int n = (y + part / 2) * width + x + part % 2 * 4;
    __f32x4 upper = FOUR(at) + (FOUR(at + 1) - FOUR(at)) * across;
    __f32x4 lower = FOUR(at + stride) + (FOUR(at + stride + 1) - FOUR(at + stride)) * across;
    __f32x4 apart = upper + (lower - upper) * down - FOUR(search->before.at + n);
    squares += apart * apart, pull_x += apart * FOUR(search->dx.at + n), pull_y += apart * FOUR(search->dy.at + n);
  }
  search->pull_x = pull_x[0] + pull_x[1] + pull_x[2] + pull_x[3];
  search->pull_y = pull_y[0] + pull_y[1] + pull_y[2] + pull_y[3];
  return squares[0] + squares[1] + squares[2] + squares[3];
}

// Starts from the patch's shift, or from a neighbour's if that fits better.
static void match(Search *search, Field shifts, int patch, int beside, int above) {
  float *us = shifts.across.at, *vs = shifts.down.at;
  int x = patch % shifts.across.width * STRIDE, y = patch / shifts.across.width * STRIDE;
  float least = misfit(search, x, y, us[patch], vs[patch]), xx = 0, yy = 0, xy = 0, last = __builtin_inff();
  for (int n = 0, other = beside; n < 2; n++, other = above) {
    float tried = other == patch ? least : misfit(search, x, y, us[other], vs[other]);
    if (tried < least) least = tried, us[patch] = us[other], vs[patch] = vs[other];
  }
  for (int n = 0; n < PATCH * PATCH; n++) {
    int at = (y + n / PATCH) * search->before.width + x + n % PATCH;
    xx += squared(search->dx.at[at]), yy += squared(search->dy.at[at]), xy += search->dx.at[at] * search->dy.at[at];
  }
  float determinant = MAX(xx * yy - xy * xy, .001f), u = us[patch], v = vs[patch];
  for (int step = 0; step < DESCENTS; step++) {
    float now = misfit(search, x, y, u, v);
    u -= (yy * search->pull_x - xy * search->pull_y) / determinant;
    v -= (xx * search->pull_y - xy * search->pull_x) / determinant;
    if (now >= last) break;
    last = now;
  }
  if (squared(u - us[patch]) + squared(v - vs[patch]) <= PATCH * PATCH) us[patch] = u, vs[patch] = v;
}

// Each patch's shift.
static Field matched(Plane before, Plane after, Field field) {
  int width = before.width, height = before.height;
  int columns = 1 + (width - PATCH) / STRIDE, rows = 1 + (height - PATCH) / STRIDE, stripe = (rows + STRIPES - 1) / STRIPES;
  Field slope = slopes(before);
  Search search = {before, PLANE(width + 2 * MARGIN, height + 2 * MARGIN, sample(after, x - MARGIN, y - MARGIN)),
                   PLANE(width, height, 2 * (sample(slope.across, x, y - .5f) + sample(slope.across, x, y + .5f))),
                   PLANE(width, height, 2 * (sample(slope.down, x - .5f, y) + sample(slope.down, x + .5f, y))), 0, 0};
  Field shifts = {PLANE(columns, rows, sample(field.across, x * STRIDE + PATCH / 2, y * STRIDE + PATCH / 2)),
                  PLANE(columns, rows, sample(field.down, x * STRIDE + PATCH / 2, y * STRIDE + PATCH / 2))};
  for (int way = 1; way >= -1; way -= 2)
    for (int n = 0; n < rows * columns; n++) {
      int patch = way > 0 ? n : rows * columns - 1 - n, beside = patch % columns - way, above = patch / columns - way;
      int has_above = above >= 0 && above < rows && above / stripe == (above + way) / stripe;
      match(&search, shifts, patch, patch - way * (beside >= 0 && beside < columns), patch - way * columns * has_above);
    }
  return shifts;
}

// Each pixel follows the patches over it, and most those whose shift explains it.
static Field blended(Plane before, Plane after, Field shifts) {
  int width = before.width, height = before.height;
  Plane across = blank(width, height), down = blank(width, height), weights = blank(width, height);
  EACH(shifts.across) {
    float u = shifts.across.at[n], v = shifts.down.at[n];
    int right = x == shifts.across.width - 1 ? width : x * STRIDE + PATCH;
    int bottom = y == shifts.across.height - 1 ? height : y * STRIDE + PATCH;
    for (int row = y * STRIDE; row < bottom; row++)
      for (int column = x * STRIDE, at = row * width + column; column < right; column++, at++) {
        float weight = 1 / MAX(__builtin_fabsf(sample(after, column + u, row + v) - before.at[at]), 1.f);
        across.at[at] += u * weight, down.at[at] += v * weight, weights.at[at] += weight;
      }
  }
  EACH(weights) across.at[n] /= weights.at[n], down.at[n] /= weights.at[n];
  return (Field){across, down};
}

// Moves the field towards one that is smooth and keeps each pixel's brightness and slopes.
static void refine(Plane before, Plane after, Field field) {
  int width = before.width, height = before.height;
  float *us = field.across.at, *vs = field.down.at;
  Plane change = PLANE(width, height, sample(after, x + us[n], y + vs[n]) - before.at[n]);
  Field first = slopes(PLANE(width, height, before.at[n] + change.at[n] / 2)), second = slopes(first.across), late = slopes(change);
  float *z = change.at, *ix = first.across.at, *iy = first.down.at, *xz = late.across.at, *yz = late.down.at;
  float *xx = second.across.at, *xy = second.down.at, *yy = slopes(first.down).down.at;
  struct { float du, dv, a11, a12, a22, b1, b2, tie; } *cells = scratch(width * height * sizeof *cells);
  for (int refinement = 0; refinement < REFINEMENTS; refinement++) {
    EACH(before) {
      float du = cells[n].du, dv = cells[n].dv, norm = squared(ix[n]) + squared(iy[n]) + FLAT;
      float norm_x = squared(xx[n]) + squared(xy[n]) + FLAT, norm_y = squared(yy[n]) + squared(xy[n]) + FLAT;
      float off = z[n] + ix[n] * du + iy[n] * dv, off_x = xz[n] + xx[n] * du + xy[n] * dv, off_y = yz[n] + xy[n] * du + yy[n] * dv;
      float w = BRIGHTNESS / 2 / __builtin_sqrtf(squared(off) / norm + TINY) / norm;
      float of_slopes = GRADIENT / 2 / __builtin_sqrtf(squared(off_x) / norm_x + squared(off_y) / norm_y + TINY);
      float wx = of_slopes / norm_x, wy = of_slopes / norm_y;
      cells[n].a11 = w * ix[n] * ix[n] + FLAT + wx * xx[n] * xx[n] + wy * xy[n] * xy[n];
      cells[n].a12 = w * ix[n] * iy[n] + wx * xx[n] * xy[n] + wy * xy[n] * yy[n];
      cells[n].a22 = w * iy[n] * iy[n] + FLAT + wx * xy[n] * xy[n] + wy * yy[n] * yy[n];
      cells[n].b1 = -w * z[n] * ix[n] - wx * xx[n] * xz[n] - wy * xy[n] * yz[n];
      cells[n].b2 = -w * z[n] * iy[n] - wx * xy[n] * xz[n] - wy * yy[n] * yz[n];
      float rough = TINY;  // to the right and below
      for (int side = 0; side < 2; side++) {
        int other = side ? n + width * (y < height - 1) : n + (x < width - 1);
        rough += squared(us[other] + cells[other].du - us[n] - du) + squared(vs[other] + cells[other].dv - vs[n] - dv);
      }
      cells[n].tie = SMOOTH / 2 / __builtin_sqrtf(rough);
    }
    for (int sweep = 0; sweep < 2 * RELAXATIONS; sweep++)
      for (int y = 0; y < height; y++)
        for (int x = (y + sweep) & 1, n = y * width + x; x < width; x += 2, n += 2) {
          float tied = 0, pull_u = cells[n].b1, pull_v = cells[n].b2;
#define PULL(is_there, other, owner)                                    \
  if (is_there) {                                                       \
    tied += cells[owner].tie;                                           \
    pull_u += cells[owner].tie * (us[other] + cells[other].du - us[n]); \
    pull_v += cells[owner].tie * (vs[other] + cells[other].dv - vs[n]); \
  }
          PULL(x, n - 1, n - 1) PULL(y, n - width, n - width) PULL(x < width - 1, n + 1, n) PULL(y < height - 1, n + width, n)
          cells[n].du += OVERSHOOT * ((pull_u - cells[n].dv * cells[n].a12) / (cells[n].a11 + tied) - cells[n].du);
          cells[n].dv += OVERSHOOT * ((pull_v - cells[n].du * cells[n].a12) / (cells[n].a22 + tied) - cells[n].dv);
        }
  }
  EACH(before) us[n] += cells[n].du, vs[n] += cells[n].dv;
}

// (first, second, made, finest level): for each pixel of the first, how far across and down it has moved.
KERNEL(flow) {
  int width = given[0].width, height = given[0].height, finest = given[3].number, coarsest = 0;
  while (MIN(width, height) >> (coarsest + 1) >= PATCH && MAX(width, height) * 1.4142f >= 4 * PATCH << (coarsest + 1)) coarsest++;
  Plane levels[2][MOST_LEVELS];
  for (int which = 0; which < 2; which++) {
    levels[which][0] = PLANE(width, height, given[which].bytes[n]);
    for (int n = 1; n <= coarsest; n++) levels[which][n] = resized(levels[which][n - 1], width >> n, height >> n, 1);
  }
  Field field = {blank(2, 2), blank(2, 2)};
  for (int level = coarsest; level >= finest; level--) {
    Plane before = levels[0][level], after = levels[1][level];
    field = (Field){resized(field.across, before.width, before.height, 2), resized(field.down, before.width, before.height, 2)};
    field = blended(before, after, matched(before, after, field));
    refine(before, after, field);
  }
  Plane across = resized(field.across, width, height, 1 << finest), down = resized(field.down, width, height, 1 << finest);
  EACH(across) given[2].floats[2 * n] = across.at[n], given[2].floats[2 * n + 1] = down.at[n];
  return 0;
}
