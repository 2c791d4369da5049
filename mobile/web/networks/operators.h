// The operators of the 8-bit networks. program.py lays out their memory, and says in which order to call them.
// They round as ONNX Runtime does, so that a browser gets the desktop's answers.
#include <stdint.h>
#include <wasm_simd128.h>

#define OPERATOR __attribute__((visibility("default"))) void
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("clang loop unroll(full)")
#define ROLLED _Pragma("clang loop unroll(disable)")
// The compiler must work the value out here and keep it. Browsers would spill, or build a constant again in every turn.
#define PIN(value) __asm__ volatile("" : "+r"(value))

// Floats, or levels. A level is one of the network's bytes less its zero, in 16 bits, so that padding is 0.
typedef struct {
  char *start;
  int height, width, channels;
  int row, pixel, channel;  // bytes from one to the next
} Tensor;

INLINE void *at(Tensor tensor, int y, int x) { return tensor.start + y * tensor.row + x * tensor.pixel; }

INLINE int least(int one, int other) { return one < other ? one : other; }

typedef struct {
  v128_t rounder, lowest, highest;
} Range;

INLINE Range range_round(int zero) {
  // A float of 1.5 * 2^23 has no bits left for fractions, so adding it rounds a small one to the nearest even.
  Range range = {wasm_f32x4_splat(0x1.8p23f), wasm_i16x8_splat(-zero), wasm_i16x8_splat(255 - zero)};
  PIN(range.rounder);
  PIN(range.highest);
  return range;
}

// Of eight floats.
INLINE v128_t levels(v128_t low, v128_t high, Range range) {
  low = wasm_i32x4_sub(wasm_f32x4_add(low, range.rounder), range.rounder);
  high = wasm_i32x4_sub(wasm_f32x4_add(high, range.rounder), range.rounder);
  return wasm_i16x8_min(wasm_i16x8_max(wasm_i16x8_narrow_i32x4(low, high), range.lowest), range.highest);
}
