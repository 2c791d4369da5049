// Differences, sums and blobs.
#include "kernels.h"

// (one, other, made)
KERNEL(absdiff) {
  int length = given[0].width * given[0].channels;
  for (int y = 0; y < given[0].height; y++) {
    const uint8_t *one = given[0].bytes + y * given[0].stride, *other = given[1].bytes + y * given[1].stride;
    uint8_t *to = given[2].bytes + y * length;
    int n = 0;
    for (; n + 16 <= length; n += 16) {
      v128_t a = wasm_v128_load(one + n), b = wasm_v128_load(other + n);
      wasm_v128_store(to + n, wasm_u8x16_sub_sat(a, b) | wasm_u8x16_sub_sat(b, a));
    }
    for (; n < length; n++) to[n] = __builtin_abs(one[n] - other[n]);
  }
  return 0;
}

// (picture, made, level): 255 where the picture is above that level, and 0 elsewhere.
KERNEL(threshold) {
  const uint8_t *restrict from = given[0].bytes, level = given[2].number;
  uint8_t *restrict to = given[1].bytes;
  for (int n = 0, count = given[0].count; n < count; n++) to[n] = -(from[n] > level);
  return 0;
}

KERNEL(count_nonzero) {
  int zeros = 0, n = 0;
  for (; n + 16 <= given[0].count; n += 16)
    zeros += __builtin_popcount(wasm_i8x16_bitmask(wasm_i8x16_eq(wasm_v128_load(given[0].bytes + n), wasm_i8x16_splat(0))));
  for (; n < given[0].count; n++) zeros += !given[0].bytes[n];
  return given[0].count - zeros;
}

// (grey picture, made, the box's width, its height, 0 to dilate or 255 to erode). Eroding is dilating the negative.
KERNEL(grow) {
  int width = given[0].width, height = given[0].height, across = given[2].number, down = given[3].number;
  uint8_t flip = given[4].number, *restrict padded = scratch(width + across), *restrict line = padded + across / 2;
  for (int y = 0; y < height; y++) {
    uint8_t *restrict to = given[1].bytes + y * width;
    for (int x = 0; x < width; x++) line[x] = to[x] = 0;
    for (int row = MAX(y - down / 2, 0); row <= MIN(y + down / 2, height - 1); row++) {
      const uint8_t *restrict from = given[0].bytes + row * given[0].stride;
      for (int x = 0; x < width; x++) line[x] = MAX(line[x], (uint8_t)(from[x] ^ flip));
    }
    for (int step = 0; step < across; step++)
      for (int x = 0; x < width; x++) to[x] = MAX(to[x], padded[x + step]);
    for (int x = 0; flip && x < width; x++) to[x] ^= flip;
  }
  return 0;
}

// (picture, made): the mean of each channel, and then the standard deviation of each.
KERNEL(spread) {
  const Argument from = given[0];
  double *made = given[1].doubles, area = from.height * from.width;
  for (int c = 0; c < from.channels; c++) {
    double total = 0, squares = 0;
    for (int y = 0; y < from.height; y++) {
      const uint8_t *row = from.bytes + y * from.stride + c;
      v128_t totals = {0}, squared = {0}, order = wasm_i8x16_const(0, -1, 3, -1, 6, -1, 9, -1, 12, -1, 15, -1, -1, -1, -1, -1);
      int x = 0;
      for (; from.channels == 3 && x + 6 <= from.width; x += 6) {
        v128_t six = wasm_i8x16_swizzle(wasm_v128_load(row + x * 3), order);
        totals += wasm_i32x4_extadd_pairwise_i16x8(six), squared += wasm_i32x4_dot_i16x8(six, six);
      }
      int row_total = totals[0] + totals[1] + totals[2], row_squares = squared[0] + squared[1] + squared[2];
      for (int level; x < from.width; x++) level = row[x * from.channels], row_total += level, row_squares += level * level;
      total += row_total, squares += row_squares;
    }
    made[c] = total / area;
    made[from.channels + c] = __builtin_sqrt(MAX(squares / area - made[c] * made[c], 0.));
  }
  return 0;
}

// Beyond the edge the picture is reflected, without repeating the edge itself.
static int reflected(int at, int length) {
  at = __builtin_abs(at) % MAX(2 * length - 2, 1);
  return at < length ? at : 2 * length - 2 - at;
}

// (picture, made, the box's width, its height)
KERNEL(blur) {
  const Argument from = given[0];
  int across = given[2].number, down = given[3].number, channels = from.channels, length = from.width * channels;
  float *padded = scratch((from.width + across) * channels * sizeof(float)), *restrict sums = padded + across / 2 * channels;
  for (int y = 0; y < from.height; y++) {
    for (int n = 0; n < length; n++) sums[n] = 0;
    for (int row = y - down / 2; row < y - down / 2 + down; row++) {
      const float *levels = from.floats + reflected(row, from.height) * length;
      for (int n = 0; n < length; n++) sums[n] += levels[n];
    }
    for (int x = -across / 2; x < from.width + across - across / 2; x = x == -1 ? from.width : x + 1)
      for (int c = 0; c < channels; c++) sums[x * channels + c] = sums[reflected(x, from.width) * channels + c];
    float *restrict to = given[1].floats + y * length;
    for (int n = 0; n < length; n++) to[n] = 0;
    for (int x = 0; x < across; x++)
      for (int n = 0; n < length; n++) to[n] += padded[n + x * channels];
    for (int n = 0; n < length; n++) to[n] /= across * down;
  }
  return 0;
}

// The same for bytes, whose sums over a box of up to 256 fit in 16 bits.
KERNEL(blur_bytes) {
  const Argument from = given[0];
  int across = given[2].number, down = given[3].number, channels = from.channels, length = from.width * channels;
  uint16_t *padded = scratch((from.width + across) * channels * 2), *restrict sums = padded + across / 2 * channels;
  uint16_t *restrict columns = scratch(length * 2), *restrict boxes = scratch(length * 2);
  float share = 1.f / (across * down);
  for (int y = 1 - down; y < from.height; y++) {
    const uint8_t *comes = from.bytes + reflected(y + down - 1 - down / 2, from.height) * from.stride;
    for (int n = 0; n < length; n++) columns[n] += comes[n];
    if (y < 0) continue;
    const uint8_t *goes = from.bytes + reflected(y - down / 2, from.height) * from.stride;
    for (int n = 0; n < length; n++) sums[n] = columns[n], columns[n] -= goes[n], boxes[n] = 0;
    for (int x = -across / 2; x < from.width + across - across / 2; x = x == -1 ? from.width : x + 1)
      for (int c = 0; c < channels; c++) sums[x * channels + c] = sums[reflected(x, from.width) * channels + c];
    for (int x = 0; x < across; x++)
      for (int n = 0; n < length; n++) boxes[n] += padded[n + x * channels];
    uint8_t *restrict to = given[1].bytes + y * length;
    for (int n = 0; n < length; n++) to[n] = (int)(boxes[n] * share + .5f);
  }
  return 0;
}

// (mask, zeros). Numbers the blobs, whose pixels may touch at a corner, from 1, and returns the next number.
KERNEL(label) {
  const Argument mask = given[0];
  int32_t *labels = given[1].ints, *open = scratch(mask.count * sizeof(int32_t)), count = 1;
  for (int seed = 0; seed < mask.count; seed++) {
    if (!mask.bytes[seed] || labels[seed]) continue;
    labels[open[0] = seed] = count;
    for (int waiting = 1; waiting;) {
      int at = open[--waiting], x = at % mask.width, y = at / mask.width;
      for (int row = MAX(y - 1, 0); row <= MIN(y + 1, mask.height - 1); row++)
        for (int near = row * mask.width + MAX(x - 1, 0); near <= row * mask.width + MIN(x + 1, mask.width - 1); near++)
          if (mask.bytes[near] && !labels[near]) labels[open[waiting++] = near] = count;
    }
    count++;
  }
  return count;
}
