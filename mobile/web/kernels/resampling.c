// Pictures at another size or angle. Each takes (picture, made) first.
#include "kernels.h"

enum { BITS = 7, ONE = 1 << BITS };  // places are known to a 128th of a pixel, so four weights fit in 16 bits each

// One pixel, which may lie at or beyond the edge.
static void sample_anywhere(const Argument *from, int x, int y, int border, uint8_t *to) {
  int left = x >> BITS, top = y >> BITS, across = x & (ONE - 1), down = y & (ONE - 1);
  int is_outside = border >= 0 && (left < -1 || top < -1 || left >= from->width || top >= from->height);
  for (int channel = 0; channel < from->channels; channel++) {
    int beyond = border >> 8 * channel & 255, sum = ONE * ONE / 2;
    for (int corner = 0; corner < 4 && !is_outside; corner++) {
      int px = left + (corner & 1), py = top + (corner >> 1);
      int near_x = CLAMP(px, 0, from->width - 1), near_y = CLAMP(py, 0, from->height - 1);
      int is_seen = border < 0 || (px == near_x && py == near_y);
      int level = is_seen ? from->bytes[near_y * from->stride + near_x * from->channels + channel] : beyond;
      sum += level * (corner & 1 ? across : ONE - across) * (corner >> 1 ? down : ONE - down);
    }
    to[channel] = is_outside ? beyond : sum >> 2 * BITS;
  }
}

// Two neighbouring pixels of three bytes, as a pair of 16-bit numbers for each colour.
static inline v128_t pairs_at(const uint8_t *at) {
  return wasm_i8x16_swizzle(wasm_v128_load64_zero(at), wasm_i8x16_const(0, -1, 3, -1, 1, -1, 4, -1, 2, -1, 5, -1, -1, -1, -1, -1));
}

// Rounded, after clamping to where the trick of adding 1.5 * 2^23 is exact. NaN goes far outside.
static inline v128_t rounded(v128_t places) {
  v128_t far = wasm_f32x4_splat(4e6f), magic = wasm_f32x4_splat(12582912.f);
  return wasm_i32x4_sub(wasm_f32x4_add(wasm_f32x4_pmin(far, wasm_f32x4_pmax(wasm_f32x4_neg(far), places)), magic), magic);
}

// (..., matrix, border). Bilinear. The border is a colour with blue in its lowest byte, or -1 to repeat the edge.
KERNEL(warp) {
  const Argument from = given[0], made = given[1];
  double forwards[9] = {[8] = 1}, m[9];
  for (int n = 0; n < MIN(given[2].count, 9); n++) forwards[n] = given[2].doubles[n];
  adjugate(forwards, m);
  double determinant = forwards[0] * m[0] + forwards[1] * m[3] + forwards[2] * m[6];
  for (int n = 0; n < 9; n++) m[n] = determinant ? m[n] / determinant * (n < 6 ? ONE : 1) : 0;
  int border = given[3].number, stride = from.stride;
  v128_t half = wasm_i32x4_splat(ONE * ONE / 2), one = wasm_i32x4_splat(ONE), parts = wasm_i32x4_splat(ONE - 1);
  v128_t last_x = wasm_i32x4_splat((from.width - 1) * ONE), last_y = wasm_i32x4_splat((from.height - 1) * ONE);
  uint8_t *to = made.bytes;
  for (int row = 0; row < made.height; row++) {
    __f32x4 columns = {0, 1, 2, 3};
    float row_x = m[1] * row + m[2], row_y = m[4] * row + m[5], row_w = m[7] * row + m[8], a = m[0], d = m[3], g = m[6];
    for (int left = made.width; left > 0; left -= 4, columns += 4) {
      __f32x4 scale = 1 / (g * columns + row_w);
      v128_t x = rounded((v128_t)((a * columns + row_x) * scale)), y = rounded((v128_t)((d * columns + row_y) * scale));
      v128_t inside = wasm_u32x4_lt(x, last_x) & wasm_u32x4_lt(y, last_y);
      v128_t beyond = wasm_u32x4_ge(x + one, last_x + 2 * one) | wasm_u32x4_ge(y + one, last_y + 2 * one);
      if (left >= 4 && border >= 0 && from.channels % 2 && wasm_i32x4_all_true(beyond)) {
        if (from.channels == 3) store_three_of_four(to, wasm_i32x4_splat(border));
        else wasm_v128_store32_lane(to, wasm_i8x16_splat(border), 0);
        to += 4 * from.channels;
        continue;
      }
      if (left < 4 || from.channels == 2 || from.channels > 3 || !wasm_i32x4_all_true(inside)) {
        for (int n = 0; n < MIN(left, 4); n++, to += from.channels) sample_anywhere(&from, x[n], y[n], border, to);
        continue;
      }
      v128_t at = (y >> BITS) * stride + (x >> BITS) * from.channels, down = y & parts, across = x & parts;
      across = (one - across) | across << 16;
      down |= down << 16;
      v128_t lower = wasm_i16x8_mul(across, down), upper = wasm_i16x8_sub(wasm_i16x8_shl(across, BITS), lower);
      if (from.channels == 1) {
        for (int n = 0; n < 4; n++) {
          const uint8_t *p = from.bytes + at[n];
          int sum = p[0] * (upper[n] & 0xffff) + p[1] * (upper[n] >> 16) + ONE * ONE / 2;
          *to++ = (sum + p[stride] * (lower[n] & 0xffff) + p[stride + 1] * (lower[n] >> 16)) >> 2 * BITS;
        }
        continue;
      }
#define PIXEL(n)                                                                                                  \
  ((wasm_i32x4_dot_i16x8(pairs_at(from.bytes + at[n]), wasm_i32x4_shuffle(upper, upper, n, n, n, n)) + half +     \
    wasm_i32x4_dot_i16x8(pairs_at(from.bytes + at[n] + stride), wasm_i32x4_shuffle(lower, lower, n, n, n, n))) >> \
   2 * BITS)
      v128_t first = wasm_i16x8_narrow_i32x4(PIXEL(0), PIXEL(1)), second = wasm_i16x8_narrow_i32x4(PIXEL(2), PIXEL(3));
      store_three_of_four(to, wasm_u8x16_narrow_i16x8(first, second));
      to += 12;
    }
  }
  return 0;
}

// (..., places). A grey picture's level at each pair of floats, and 0 beyond its edge.
KERNEL(remap) {
  const Argument from = given[0];
  for (int n = 0; n < given[1].count; n++) {
    v128_t at = rounded(wasm_f32x4_mul(wasm_v128_load64_zero(given[2].floats + 2 * n), wasm_f32x4_splat(ONE)));
    int x = at[0], y = at[1], across = x & (ONE - 1), down = y & (ONE - 1);
    if ((unsigned)x >= (from.width - 1u) * ONE || (unsigned)y >= (from.height - 1u) * ONE) {
      sample_anywhere(&from, x, y, 0, given[1].bytes + n);
      continue;
    }
    const uint8_t *p = from.bytes + (y >> BITS) * from.stride + (x >> BITS), *q = p + from.stride;
    int upper = p[0] * ONE + (p[1] - p[0]) * across, lower = q[0] * ONE + (q[1] - q[0]) * across;
    given[1].bytes[n] = (upper * ONE + (lower - upper) * down + ONE * ONE / 2) >> 2 * BITS;
  }
  return 0;
}

// Two pixels, each the mean of a square of four.
static inline v128_t halved(const uint8_t *at, int stride) {
  v128_t order = wasm_i8x16_const(0, 3, 1, 4, 2, 5, -1, -1, 6, 9, 7, 10, 8, 11, -1, -1);
  v128_t upper = wasm_u16x8_extadd_pairwise_u8x16(wasm_i8x16_swizzle(wasm_v128_load(at), order));
  v128_t lower = wasm_u16x8_extadd_pairwise_u8x16(wasm_i8x16_swizzle(wasm_v128_load(at + stride), order));
  return wasm_u16x8_shr(wasm_i16x8_add(wasm_i16x8_add(upper, lower), wasm_i16x8_splat(2)), 2);
}

// Each new pixel is the mean of the area that it covers.
KERNEL(shrink) {
  const Argument from = given[0], made = given[1];
  if (from.channels == 3 && from.height == made.height * 2 && from.width == made.width * 2 && made.width >= 4) {
    for (int row = 0; row < made.height; row++)
      for (int next = 0; next < made.width; next += 4) {
        int column = MIN(next, made.width - 4);
        const uint8_t *at = from.bytes + 2 * row * from.stride + column * 6;
        v128_t pixels = wasm_u8x16_narrow_i16x8(halved(at, from.stride), halved(at + 12, from.stride));
        store_three_of_four(made.bytes + row * made.stride + column * 3, pixels);
      }
    return 0;
  }
  double down = (double)from.height / made.height, across = (double)from.width / made.width;
  int length = from.width * from.channels;
  float *line = scratch(length * sizeof(float));
  uint8_t *to = made.bytes;
  for (int row = 0; row < made.height; row++) {
    for (int n = 0; n < length; n++) line[n] = 0;
    double top = row * down, bottom = MIN(top + down, (double)from.height);
    for (int y = top; y < bottom; y++) {
      float share = (MIN(y + 1., bottom) - MAX(y + 0., top)) / (down * across);
      for (int n = 0; n < length; n++) line[n] += from.bytes[y * from.stride + n] * share;
    }
    for (int column = 0; column < made.width; column++) {
      double left = column * across, right = MIN(left + across, (double)from.width);
      __f32x4 sums = {.5f, .5f, .5f, .5f};
      for (int x = left; x < right; x++)
        sums += (__f32x4)wasm_v128_load(line + x * from.channels) * (float)(MIN(x + 1., right) - MAX(x + 0., left));
      v128_t levels = wasm_i32x4_trunc_sat_f32x4((v128_t)sums);
      for (int channel = 0; channel < from.channels; channel++) *to++ = levels[channel];
    }
  }
  return 0;
}

// Each new pixel is the one at its top left corner.
KERNEL(pick) {
  const Argument from = given[0], made = given[1];
  uint8_t *to = made.bytes;
  for (int y = 0; y < made.height; y++)
    for (int x = 0; x < made.width; x++) {
      const uint8_t *at = from.bytes + y * from.height / made.height * from.stride + x * from.width / made.width * from.channels;
      for (int channel = 0; channel < from.channels; channel++) *to++ = at[channel];
    }
  return 0;
}

KERNEL(mirror) {
  const Argument from = given[0];
  for (int y = 0; y < from.height; y++) {
    const uint8_t *row = from.bytes + y * from.stride;
    uint8_t *to = given[1].bytes + y * from.width * from.channels;
    int x = from.width;
    for (; from.channels == 3 && x >= 4; x -= 4, to += 12) {
      v128_t four = wasm_v128_load(row + (x - 4) * 3);
      store_three_of_four(to, wasm_i8x16_shuffle(four, four, 9, 10, 11, 0, 6, 7, 8, 0, 3, 4, 5, 0, 0, 1, 2, 0));
    }
    while (x--)
      for (int channel = 0; channel < from.channels; channel++) *to++ = row[x * from.channels + channel];
  }
  return 0;
}
