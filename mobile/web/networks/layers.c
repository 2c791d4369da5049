// The operators that take little of the time.
#include "operators.h"

INLINE __f32x4 floats(v128_t whole) {
  PIN(whole);  // or Clang would convert the lanes one by one
  return wasm_f32x4_convert_i32x4(whole);
}

INLINE __f32x4 low_floats(v128_t eight) { return floats(wasm_i32x4_extend_low_i16x8(eight)); }
INLINE __f32x4 high_floats(v128_t eight) { return floats(wasm_i32x4_extend_high_i16x8(eight)); }

// As `planes` in referee/vision/coding.py. The pixels come in eights.
static void measure(const uint8_t *picture, int pixels, float *mean, float *gain) {
  // Lane n of these belongs to colour n % 3.
  __u32x4 sums[6] = {0}, squares[6] = {0};
  for (const uint8_t *end = picture + 3 * pixels; picture < end; picture += 24) {
    UNROLLED for (int n = 0; n < 3; n++) {
      v128_t eight = wasm_u16x8_load8x8(picture + 8 * n), squared = wasm_i16x8_mul(eight, eight);
      sums[2 * n] += wasm_u32x4_extend_low_u16x8(eight);
      sums[2 * n + 1] += wasm_u32x4_extend_high_u16x8(eight);
      squares[2 * n] += wasm_u32x4_extend_low_u16x8(squared);
      squares[2 * n + 1] += wasm_u32x4_extend_high_u16x8(squared);
    }
  }
  double means = 0, spreads = 0;
  UNROLLED for (int colour = 0; colour < 3; colour++) {
    double sum = 0, square = 0;
    UNROLLED for (int lane = colour; lane < 24; lane += 3) {
      sum += sums[lane / 4][lane % 4];
      square += squares[lane / 4][lane % 4];
    }
    double variance = square / pixels - (sum / pixels) * (sum / pixels);
    means += sum / pixels;
    spreads += variance > 0 ? __builtin_sqrt(variance) : 0;
  }
  *mean = means / 3;
  *gain = 1 / (spreads / 3 + 12);
}

// Takes the exposure out of a picture.
OPERATOR expose(const uint8_t *picture, const Tensor *to, float scale, int zero) {
  const Tensor out = *to;
  const Range range = range_round(zero);
  float mean, gain;
  measure(picture, out.height * out.width, &mean, &gain);
  for (int y = 0; y < out.height; y++) {
    v128_t *made = at(out, y, 0);
    for (int n = 0; n < 3 * out.width; n += 8, picture += 8) {
      v128_t eight = wasm_u16x8_load8x8(picture);
      PIN(eight);
      __f32x4 low = low_floats(eight), high = high_floats(eight);
      *made++ = levels((low - mean) * gain / scale, (high - mean) * gain / scale, range);
    }
  }
}

OPERATOR add(const Tensor *first, const Tensor *second, const Tensor *to, float share, float other_share, int zero) {
  const Tensor out = *to;
  const Range range = range_round(zero);
  for (int y = 0; y < out.height; y++) {
    const v128_t *one = at(*first, y, 0), *other = at(*second, y, 0);
    v128_t *made = at(out, y, 0);
    for (int n = 0; n < out.width * out.channels; n += 8, one++, other++) {
      __f32x4 low = low_floats(*one) * share + low_floats(*other) * other_share;
      __f32x4 high = high_floats(*one) * share + high_floats(*other) * other_share;
      *made++ = levels(low, high, range);
    }
  }
}

// The most of each channel, anywhere.
OPERATOR pool(const Tensor *from, v128_t *most) {
  const Tensor in = *from;
  for (int n = 0; n < in.channels / 8; n++) {
    v128_t found = wasm_i16x8_splat(INT16_MIN);
    for (int y = 0; y < in.height; y++) {
      for (int x = 0; x < in.width; x++) found = wasm_i16x8_max(found, ((v128_t *)at(in, y, x))[n]);
    }
    most[n] = found;
  }
}

// Sets each of `to` to an expression of the one in the same place of `from`. Either may have any layout.
#define MAP(From, To, expression)                                                          \
  const Tensor in = *from, out = *to;                                                      \
  for (int y = 0; y < in.height; y++) {                                                    \
    for (int x = 0; x < in.width; x++) {                                                   \
      char *source = at(in, y, x), *made = at(out, y, x);                                  \
      for (int n = in.channels; n; n--, source += in.channel, made += out.channel) {       \
        From given = *(From *)source;                                                      \
        *(To *)made = expression;                                                          \
      }                                                                                    \
    }                                                                                      \
  }

// A table's address is that of its entry for 0.
OPERATOR look_up(const Tensor *from, const Tensor *to, const int16_t *table) { MAP(int16_t, int16_t, table[given]) }
OPERATOR look_up_floats(const Tensor *from, const Tensor *to, const float *table) { MAP(int16_t, float, table[given]) }
OPERATOR copy_floats(const Tensor *from, const Tensor *to) { MAP(float, float, given) }
OPERATOR rectify(const Tensor *from, const Tensor *to) { MAP(float, float, given > 0 ? given : 0) }

// Each pixel's floats by a matrix, whose weights lie as [outputs / 24][inputs][24].
OPERATOR weigh(const Tensor *from, const Tensor *to, const __f32x4 *weights, const __f32x4 *biases) {
  const Tensor in = *from, out = *to;
  for (int block = 0; block < out.channels / 24; block++, weights += 6 * in.channels, biases += 6) {
    for (int y = 0; y < in.height; y++) {
      for (int x = 0; x < in.width; x++) {
        const float *input = at(in, y, x), *end = input + in.channels;
        __f32x4 sums[6] = {0}, *made = (__f32x4 *)at(out, y, x) + 6 * block;
        ROLLED for (const __f32x4 *these = weights; input != end; input++, these += 6) {
          UNROLLED for (int n = 0; n < 6; n++) sums[n] += these[n] * *input;
        }
        UNROLLED for (int n = 0; n < 6; n++) made[n] = sums[n] + biases[n];
      }
    }
  }
}
