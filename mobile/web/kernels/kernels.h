// The loops of mobile/web/browser/opencv. They work in place on numpy's arrays, which module.c has checked.
#pragma once
#include <stddef.h>
#include <stdint.h>
#include <wasm_simd128.h>

// An array or a number.
typedef struct {
  union { uint8_t *bytes; float *floats; double *doubles; int32_t *ints; };
  int stride;  // bytes from row to row
  int height, width, channels, count;
  double number;
} Argument;

#define KERNEL(name) double name(const Argument *given)
#define MIN(a, b) ({ __auto_type a_ = (a); __auto_type b_ = (b); a_ < b_ ? a_ : b_; })
#define MAX(a, b) ({ __auto_type c_ = (a); __auto_type d_ = (b); c_ > d_ ? c_ : d_; })
#define CLAMP(value, low, high) MIN(MAX(value, low), high)

// Zeroed memory that lasts until the kernel returns.
void *scratch(size_t bytes);
// The adjugate of a 3 x 3 matrix: its inverse times its determinant.
void adjugate(const double *matrix, double *made);

// Four pixels of four bytes each, as twelve bytes.
static inline void store_three_of_four(uint8_t *to, v128_t pixels) {
  v128_t packed = wasm_i8x16_shuffle(pixels, pixels, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
  wasm_v128_store64_lane(to, packed, 0);
  wasm_v128_store32_lane(to + 8, packed, 2);
}
