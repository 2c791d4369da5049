// The Python module `pixels`. It uses only CPython's stable ABI, declared here so that building needs no SDK.
#include "kernels.h"

typedef struct Object Object;
typedef struct {
  void *data; Object *owner; int length, item_size, is_read_only, dimensions; char *format;
  int *shape, *strides, *suboffsets; void *internal;
} Buffer;
typedef struct { const char *name; Object *(*call)(Object *, Object **, int); int flags; const char *doc; } Method;
typedef struct { void *head[5]; const char *name, *doc; int size; Method *methods; void *rest[4]; } Module;
enum { FAST_CALL = 0x80, STRIDED_WITH_FORMAT = 0x1c, STABLE_ABI = 3, MOST_ARGUMENTS = 8 };

extern Object *PyExc_ValueError;
int PyObject_GetBuffer(Object *, Buffer *, int);
void PyBuffer_Release(Buffer *);
double PyFloat_AsDouble(Object *);
Object *PyFloat_FromDouble(double), *PyErr_Occurred(void), *PyModule_Create2(Module *, int);
void PyErr_SetString(Object *, const char *), *calloc(size_t, size_t), free(void *);

static void **scratched;

void *scratch(size_t bytes) {
  void **block = calloc(bytes + 16, 1);
  if (!block) __builtin_trap();
  *block = scratched;
  scratched = block;
  return (uint8_t *)block + 16;
}

// `kind` is a struct format letter, for an array in one piece, or R for bytes that may have gaps between their rows.
static int describe(const Buffer *buffer, char kind, Argument *made) {
  char format = *buffer->format == 'l' ? 'i' : *buffer->format;
  if (format != (kind == 'R' ? 'B' : kind) || !buffer->length || !buffer->dimensions) return 0;
  int stride = buffer->item_size;
  for (int axis = buffer->dimensions - 1; axis >= (kind == 'R'); stride *= buffer->shape[axis--])
    if (buffer->shape[axis] > 1 && buffer->strides[axis] != stride) return 0;
  *made = (Argument){{buffer->data}, buffer->strides[0], buffer->shape[0], 1, 1, buffer->length / buffer->item_size, 0};
  if (buffer->dimensions > 1) made->width = buffer->shape[1];
  if (buffer->dimensions > 2) made->channels = buffer->shape[2];
  return 1;
}

// In `kinds`, n is a number.
static Object *call(KERNEL((*kernel)), const char *kinds, int wanted, Object **objects, int count) {
  Argument given[MOST_ARGUMENTS];
  Buffer buffers[MOST_ARGUMENTS];
  int held = 0;
  if (count != wanted) PyErr_SetString(PyExc_ValueError, "The number of arguments is wrong");
  for (int n = 0; n < count && !PyErr_Occurred(); n++) {
    if (kinds[n] == 'n') given[n].number = PyFloat_AsDouble(objects[n]);
    else if (!PyObject_GetBuffer(objects[n], &buffers[held], STRIDED_WITH_FORMAT))
      if (!describe(&buffers[held++], kinds[n], &given[n]))
        PyErr_SetString(PyExc_ValueError, "In a browser, that array is empty or has the wrong type or layout");
  }
  Object *result = PyErr_Occurred() ? NULL : PyFloat_FromDouble(kernel(given));
  while (held) PyBuffer_Release(&buffers[--held]);
  for (void **block; (block = scratched); free(block)) scratched = *block;
  return result;
}

#define KERNELS(each)                                                        \
  each(warp, "RBdn") each(shrink, "RB") each(pick, "RB") each(mirror, "RB")  \
  each(from_rgba, "BB") each(from_yuv, "BBnnnn") each(weigh, "BdB")          \
  each(absdiff, "RRB") each(spread, "Rd") each(blur, "ffnn")                 \
  each(blur_bytes, "RBnn") each(grow, "RBnnn") each(remap, "RBf")            \
  each(threshold, "BBn") each(count_nonzero, "B")                            \
  each(label, "Bi") each(flow, "BBfn")                                       \
  each(project, "ddd") each(homography, "ddd") each(shared_area, "dd")

#define WRAPPER(name, kinds)                                          \
  KERNEL(name);                                                       \
  static Object *call_##name(Object *self, Object **objects, int n) { \
    (void)self;                                                       \
    return call(name, kinds, sizeof kinds - 1, objects, n);           \
  }
#define METHOD(name, kinds) {#name, call_##name, FAST_CALL, kinds},

KERNELS(WRAPPER)
static Method methods[] = {KERNELS(METHOD){0}};
static Module module = {.name = "pixels", .size = -1, .methods = methods};

__attribute__((visibility("default"))) Object *PyInit_pixels(void) { return PyModule_Create2(&module, STABLE_ABI); }
