// Nearly all of the networks' time is spent in `multiply`. Channels come in eights.
#include "operators.h"

enum {
  ROWS = 4,           // pixels or tiles at once. More would not fit in x86's registers.
  POINTS = 36,        // of a tile
  LONGEST = 36 * 128  // as in program.py
};

typedef struct {
  v128_t low, high;
} Eight;

// Of eight outputs.
typedef struct {
  Eight bias, scale;
} Scaling;

// What is being multiplied. With rows of a fixed length, one pointer serves for all.
static _Alignas(16) int16_t panel[ROWS][LONGEST + 8];

// Each of the panel's rows, from `inputs` on, by eight outputs' weights. Those lie as [length / 2][8][2].
INLINE void multiply(const int16_t *inputs, const Eight *weights, int length, Eight sums[ROWS]) {
  UNROLLED for (int row = 0; row < ROWS; row++) sums[row].low = sums[row].high = wasm_i32x4_splat(0);
  const int16_t *end = inputs + length;
  ROLLED do {
    UNROLLED for (int pair = 0; pair < 4; pair++) {
      Eight these = weights[pair];
      PIN(these.low);
      PIN(these.high);
      UNROLLED for (int row = 0; row < ROWS; row++) {
        v128_t two = wasm_v128_load32_splat(inputs + row * (LONGEST + 8) + 2 * pair);
        sums[row].low = wasm_i32x4_add(sums[row].low, wasm_i32x4_dot_i16x8(two, these.low));
        PIN(sums[row].low);
        sums[row].high = wasm_i32x4_add(sums[row].high, wasm_i32x4_dot_i16x8(two, these.high));
        PIN(sums[row].high);
      }
    }
    weights += 4;
  } while ((inputs += 8) != end);
}

INLINE v128_t scaled(v128_t sum, v128_t bias, v128_t scale) {
  return wasm_f32x4_mul(wasm_f32x4_convert_i32x4(wasm_i32x4_add(sum, bias)), scale);
}

INLINE v128_t finished(Eight sum, Scaling by, Range range) {
  return levels(scaled(sum.low, by.bias.low, by.scale.low), scaled(sum.high, by.bias.high, by.scale.high), range);
}

// Makes the weights for `convolve`.
OPERATOR widen(const int8_t *given, v128_t *weights, int count) {
  for (int n = 0; n < count; n += 8) *weights++ = wasm_i16x8_load8x8(given + n);
}

// `from` begins with its padding.
OPERATOR convolve(const Tensor *from, const Tensor *to, const Eight *weights, const Scaling *scalings, int zero,
                  int side, int stride) {
  const Tensor in = *from, out = *to;
  const Range range = range_round(zero);
  const int run = side * in.channels, length = side * run;
  for (int y = 0, x = 0; y < out.height;) {
    v128_t *made[ROWS];
    UNROLLED for (int row = 0; row < ROWS; row++) {
      ROLLED for (int line = 0; line < side; line++) {
        const int16_t *source = at(in, y * stride + line, x * stride);
        int16_t *copy = panel[row] + line * run;
        ROLLED for (int n = 0; n < run; n += 8) wasm_v128_store(copy + n, wasm_v128_load(source + n));
      }
      made[row] = at(out, y, x);
      if (++x == out.width) x = 0, y++;
    }
    for (int block = 0; block < out.channels / 8; block++) {
      Eight sums[ROWS];
      multiply(panel[0], weights + block * (length / 2), length, sums);
      const Scaling scaling = scalings[block];
      UNROLLED for (int row = 0; row < ROWS; row++) made[row][block] = finished(sums[row], scaling, range);
    }
  }
}

// Winograd's F(4 x 4, 3 x 3), as in Lavin and Gray's "Fast Algorithms for Convolutional Neural Networks". A tile of 16
// pixels takes 36 products in place of 144. Their matrix G is taken 24 times, which leaves only whole numbers, so the
// sums are exact, and 576 times too large. G's last row is taken only 6 times to fit in 16 bits, and `gather` makes it up.

typedef int16_t Shorts __attribute__((vector_size(16)));
typedef uint32_t Wrapping __attribute__((vector_size(16)));

// G, on three weights.
INLINE void spread_weights(Shorts a, Shorts b, Shorts c, Shorts *to, int step) {
  to[0] = 6 * a;
  to[step] = -4 * (a + b + c);
  to[2 * step] = -4 * (a - b + c);
  to[3 * step] = a + 2 * b + 4 * c;
  to[4 * step] = a - 2 * b + 4 * c;
  to[5 * step] = 6 * c;
}

// B's transpose, on six levels.
INLINE void spread(const Shorts *from, int from_step, Shorts *to, int step) {
  Shorts a = from[0], b = from[from_step], c = from[2 * from_step];
  Shorts d = from[3 * from_step], e = from[4 * from_step], f = from[5 * from_step];
  Shorts even = e - 4 * c, odd = d - 4 * b;
  to[step] = even + odd;
  to[2 * step] = even - odd;
  even = e - c, odd = d - b;
  to[0] = 4 * (a - c) + even;
  odd += odd;
  to[3 * step] = even + odd;
  to[4 * step] = even - odd;
  to[5 * step] = f - d - (odd + odd);
}

// A's transpose, on six sums.
INLINE void gather(const Wrapping *from, int from_step, Wrapping *to, int step) {
  Wrapping b = from[from_step], c = from[2 * from_step], d = from[3 * from_step], e = from[4 * from_step];
  Wrapping near = b + c, far = d + e;
  to[0] = from[0] + near + far;
  to[2 * step] = near + 4 * far;
  near = b - c, far = 2 * (d - e);
  to[step] = near + far;
  to[3 * step] = near + 4 * (far + from[5 * from_step]);
}

// Makes the weights for `convolve_tiles` of those for `convolve`.
OPERATOR spread_over_tiles(const int8_t *given, Shorts *weights, int inputs, int outputs) {
  for (int block = 0; block < outputs / 8; block++) {
    for (int n = 0; n < inputs; n++) {
      Shorts taps[9], half[6][3];
      for (int tap = 0; tap < 9; tap++) taps[tap] = wasm_i16x8_load8x8(given + 8 * ((block * 9 + tap) * inputs + n));
      for (int x = 0; x < 3; x++) spread_weights(taps[x], taps[3 + x], taps[6 + x], &half[0][x], 3);
      for (int y = 0; y < 6; y++) {
        spread_weights(half[y][0], half[y][1], half[y][2], weights + (block * POINTS + 6 * y) * inputs + n, inputs);
      }
    }
  }
}

static __attribute__((noinline)) void spread_tile(const Shorts *corner, int row, int eights, Shorts *points) {
  static Shorts half[6][6];
  for (int n = 0; n < eights; n++) {
    ROLLED for (int x = 0; x < 6; x++) spread(corner + x * eights + n, row, &half[0][x], 6);
    ROLLED for (int y = 0; y < 6; y++) spread(half[y], 1, points + 6 * y * eights + n, eights);
  }
}

static __attribute__((noinline)) void multiply_points(const Eight *weights, int channels, Eight (*products)[POINTS]) {
  const int16_t *inputs = panel[0];
  ROLLED for (int point = 0; point < POINTS; point++, inputs += channels, weights += channels / 2) {
    Eight sums[ROWS], *made = &products[0][point];
    multiply(inputs, weights, channels, sums);
    UNROLLED for (int row = 0; row < ROWS; row++) made[row * POINTS] = sums[row];
  }
}

// 3 x 3, with a stride of one. `from` begins with its padding, and has room for whole tiles.
OPERATOR convolve_tiles(const Tensor *from, const Tensor *to, const Eight *weights, const Scaling *scalings, int zero) {
  static Eight products[ROWS][POINTS];
  static Wrapping half[4][6][2];
  const Tensor in = *from, out = *to;
  const Range range = range_round(zero);
  const int across = (out.width + 3) / 4, tiles = across * ((out.height + 3) / 4);
  // The sums may have wrapped round. This divides them by 9 all the same, and `scalings` allow for the other 64.
  Wrapping ninth = wasm_i32x4_splat(0x38e38e39);
  PIN(ninth);
  for (int first = 0; first < tiles; first += ROWS) {
    const int rows = least(ROWS, tiles - first);
    int tops[ROWS], lefts[ROWS];
    ROLLED for (int row = 0; row < rows; row++) {
      tops[row] = (first + row) / across * 4, lefts[row] = (first + row) % across * 4;
      spread_tile(at(in, tops[row], lefts[row]), in.row / 16, in.channels / 8, (Shorts *)panel[row]);
    }
    for (int block = 0; block < out.channels / 8; block++) {
      multiply_points(weights + block * POINTS * (in.channels / 2), in.channels, products);
      const Scaling scaling = scalings[block];
      ROLLED for (int row = 0; row < rows; row++) {
        const int high = least(4, out.height - tops[row]), wide = out.width - lefts[row];
        ROLLED for (int n = 0; n < 12; n++) gather((Wrapping *)products[row] + n, 12, &half[0][0][0] + n, 12);
        ROLLED for (int y = 0; y < high; y++) {
          Wrapping sums[4][2];
          UNROLLED for (int n = 0; n < 2; n++) gather(&half[y][0][n], 2, &sums[0][n], 2);
          UNROLLED for (int x = 0; x < 4; x++) {
            v128_t *made = at(out, tops[row] + y, lefts[row] + x);
            if (x < wide) made[block] = finished((Eight){sums[x][0] * ninth, sums[x][1] * ninth}, scaling, range);
          }
        }
      }
    }
  }
}
