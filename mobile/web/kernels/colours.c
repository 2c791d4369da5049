// From what a browser gives to BGR, and from BGR to one channel.
#include "kernels.h"

// (RGBA, made)
KERNEL(from_rgba) {
  const uint8_t *from = given[0].bytes;
  uint8_t *to = given[1].bytes;
  int left = given[1].count / 3;
  for (; left >= 4; left -= 4, from += 16, to += 12) {
    v128_t four = wasm_v128_load(from);
    store_three_of_four(to, wasm_i8x16_shuffle(four, four, 2, 1, 0, 3, 6, 5, 4, 7, 10, 9, 8, 11, 14, 13, 12, 15));
  }
  for (; left; left--, from += 4) *to++ = from[2], *to++ = from[1], *to++ = from[0];
  return 0;
}

// (planes, made, is NV12 and not I420, is full range, red's share of the luma, blue's).
// Both sides are even, and the width is 16 or more. Levels are worked out in 64ths.
KERNEL(from_yuv) {
  const Argument made = given[1];
  int width = made.width, area = width * made.height, is_paired = given[2].number, is_full = given[3].number;
  double red = given[4].number, blue = given[5].number, green = 1 - red - blue, gain = (is_full ? 1 : 255 / 224.) * 2 * 8192;
  v128_t luma_gain = wasm_i16x8_splat((is_full ? 1 : 255 / 219.) * 16384), black = wasm_i16x8_splat(is_full ? -32 : 1192 - 32);
  v128_t to_blue = wasm_i16x8_splat(gain * (1 - blue)), u_to_green = wasm_i16x8_splat(-gain * (1 - blue) * blue / green);
  v128_t to_red = wasm_i16x8_splat(gain * (1 - red)), v_to_green = wasm_i16x8_splat(-gain * (1 - red) * red / green);
  const uint8_t *lumas = given[0].bytes, *chromas = lumas + area;
  for (int top = 0; top < made.height; top += 2)
    for (int next = 0; next < width; next += 16) {
      int x = MIN(next, width - 16);
      const uint8_t *at = chromas + (is_paired ? top / 2 * width + x : top / 2 * (width / 2) + x / 2);
      v128_t u = wasm_i16x8_shl(is_paired ? wasm_v128_load(at) : wasm_u16x8_load8x8(at), 8);
      v128_t v = wasm_i16x8_shl(is_paired ? wasm_u16x8_shr(wasm_v128_load(at), 8) : wasm_u16x8_load8x8(at + area / 4), 8);
      u ^= wasm_i16x8_splat(-32768), v ^= wasm_i16x8_splat(-32768);
      v128_t b = wasm_i16x8_q15mulr_sat(u, to_blue), r = wasm_i16x8_q15mulr_sat(v, to_red);
      v128_t g = wasm_i16x8_add(wasm_i16x8_q15mulr_sat(u, u_to_green), wasm_i16x8_q15mulr_sat(v, v_to_green));
      for (int y = top; y < top + 2; y++) {
        v128_t both = wasm_v128_load(lumas + y * width + x);
        v128_t even = wasm_u16x8_shr(wasm_i16x8_shl(both, 8), 1), odd = wasm_i16x8_shl(wasm_u16x8_shr(both, 8), 7);
        even = wasm_i16x8_sub(wasm_i16x8_q15mulr_sat(even, luma_gain), black);
        odd = wasm_i16x8_sub(wasm_i16x8_q15mulr_sat(odd, luma_gain), black);
#define LEVELS(c) wasm_u8x16_narrow_i16x8(wasm_i16x8_shr(wasm_i16x8_add_sat(even, c), 6), wasm_i16x8_shr(wasm_i16x8_add_sat(odd, c), 6))
        v128_t blues = LEVELS(b), greens = LEVELS(g), reds = LEVELS(r);  // the even pixels, and then the odd
        // Byte n of the 48 is colour n % 3 of pixel n / 3.
#define FROM(n, colour) ((n) % 3 == colour ? (n) / 6 + (n) / 3 % 2 * 8 : -1)
#define FOUR(n, c) FROM(n, c), FROM(n + 1, c), FROM(n + 2, c), FROM(n + 3, c)
#define SPREAD(levels, n, c) wasm_i8x16_swizzle(levels, (v128_t)(__i8x16){FOUR(n, c), FOUR(n + 4, c), FOUR(n + 8, c), FOUR(n + 12, c)})
#define STORE(n) wasm_v128_store(made.bytes + (y * width + x) * 3 + n, SPREAD(blues, n, 0) | SPREAD(greens, n, 1) | SPREAD(reds, n, 2))
        STORE(0), STORE(16), STORE(32);
      }
    }
  return 0;
}

// (picture, a weight for each channel, made)
KERNEL(weigh) {
  int channels = given[0].channels, count = given[2].count, weights[4] = {0};
  for (int c = 0; c < MIN(channels, 4); c++) weights[c] = __builtin_rint(given[1].doubles[c] * 16384);
  const uint8_t *from = given[0].bytes;
  uint8_t *to = given[2].bytes;
  for (int n = 0; n < count; n++, from += channels) {
    int sum = from[0] * weights[0] + from[1] * weights[1] + from[2] * weights[2] + from[3] * weights[3];
    to[n] = CLAMP((sum + 8192) >> 14, 0, 255);
  }
  return 0;
}
