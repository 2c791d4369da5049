// A small RGBA copy of a frame of I420 or NV12, for engine/worker/shrinking.js.
#include <stdint.h>
#include <wasm_simd128.h>

#define WIDEST 2048
#define MIN(a, b) ((a) < (b) ? (a) : (b))

// Four new pixels lie within 16 bytes of a row, so they can be picked out of one load.
typedef struct {
  v128_t lumas, weights, colours;  // each one's two neighbours and their shares; and its U or V
  int luma_at, colour_at;
} Four;

static Four fours[WIDEST / 4];
static uint8_t blended[WIDEST + 16];

// Where new pixel n lies along a side of the frame, in 256ths of a pixel.
static int place_of(int n, int length, int whole, int is_flipped) {
  n = MIN(n, length - 1);
  return MIN(((is_flipped ? length - 1 - n : n) + 0.5) * whole / length - 0.5, whole - 1.004) * 256;
}

static void plan(int across, int width, int is_flipped, int step) {
  for (int x = 0; x < across; x += 4) {
    int first = place_of(is_flipped ? x + 3 : x, across, width, is_flipped);
    Four *four = &fours[x / 4];
    four->luma_at = first >> 8, four->colour_at = ((first + 128) >> 9) * step;
    for (int n = 0; n < 4; n++) {
      int place = place_of(x + n, across, width, is_flipped);
      uint32_t left = (place >> 8) - four->luma_at, share = place & 255;
      ((uint32_t *)&four->lumas)[n] = 0xff00ff00 | left | (left + 1) << 16;
      ((uint32_t *)&four->weights)[n] = (256 - share) | share << 16;
      ((uint32_t *)&four->colours)[n] = 0xffffff00 | (((place + 128) >> 9) * step - four->colour_at);
    }
  }
}

static void blend(const uint8_t *upper, int width, int share) {
  v128_t up = wasm_i16x8_splat(256 - share), down = wasm_i16x8_splat(share), half = wasm_i16x8_splat(128);
  for (int x = 0; x < width; x += 8) {
    v128_t sum = wasm_i16x8_add(wasm_i16x8_mul(wasm_u16x8_load8x8(upper + x), up), wasm_i16x8_mul(wasm_u16x8_load8x8(upper + width + x), down));
    sum = wasm_u16x8_shr(wasm_i16x8_add(sum, half), 8);
    wasm_v128_store64_lane(blended + x, wasm_u8x16_narrow_i16x8(sum, sum), 0);
  }
}

// The frame is no smaller than the copy, and at most four times as wide. Both need 16 spare bytes after them.
// `red` and `blue` are their shares of the luma.
__attribute__((export_name("shrink"))) void shrink(const uint8_t *frame, int width, int height, int is_nv12, int is_full_range, float red,
                                                   float blue, uint8_t *made, int across, int down, int flips_across, int flips_down) {
  int area = width * height, step = is_nv12 ? 2 : 1, to_v = is_nv12 ? 1 : area / 4;
  float green = 1 - red - blue, gain = is_full_range ? 2 : 2 * 255 / 224.f, luma_gain = is_full_range ? 1 : 255 / 219.f;
  float black = is_full_range ? 0 : 16 * luma_gain, v_to_red = gain * (1 - red), u_to_blue = gain * (1 - blue);
  plan(across, width, flips_across, step);
  for (int y = 0; y < down; y++) {
    int place = place_of(y, down, height, flips_down);
    const uint8_t *us = frame + area + ((place + 128) >> 9) * (width / 2) * step;
    blend(frame + (place >> 8) * width, width, place & 255);
    for (int x = 0; x < across; x += 4) {
      const Four *four = &fours[x / 4];
#define PICKED(from, which) wasm_i8x16_swizzle(wasm_v128_load(from), four->which)
#define FLOATS(whole) ((__f32x4)wasm_f32x4_convert_i32x4(whole))
      __f32x4 luma = FLOATS(wasm_i32x4_dot_i16x8(PICKED(blended + four->luma_at, lumas), four->weights)) * (luma_gain / 256) - black;
      __f32x4 u = (FLOATS(PICKED(us + four->colour_at, colours)) - 128) * u_to_blue;
      __f32x4 v = (FLOATS(PICKED(us + to_v + four->colour_at, colours)) - 128) * v_to_red;
      // Adding 1.5 x 2^23 leaves a float's rounded value in its lowest bits.
#define LEVELS(floats) wasm_i32x4_sub((v128_t)((floats) + 12582912.f), wasm_i32x4_splat(0x4b400000))
      v128_t reds_greens = wasm_i16x8_narrow_i32x4(LEVELS(luma + v), LEVELS(luma - v * (red / green) - u * (blue / green)));
      v128_t all = wasm_u8x16_narrow_i16x8(reds_greens, wasm_i16x8_narrow_i32x4(LEVELS(luma + u), wasm_i32x4_splat(255)));
      wasm_v128_store(made + (y * across + x) * 4, wasm_i8x16_shuffle(all, all, 0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15));
    }
  }
}
