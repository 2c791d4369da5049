// Points and polygons, as pairs of doubles.
#include "kernels.h"

typedef struct { double x, y; } Point;

void adjugate(const double *m, double *made) {
  for (int row = 0; row < 3; row++)
    for (int column = 0; column < 3; column++) {
      const double *one = m + (column + 1) % 3 * 3, *other = m + (column + 2) % 3 * 3;
      made[row * 3 + column] = one[(row + 1) % 3] * other[(row + 2) % 3] - one[(row + 2) % 3] * other[(row + 1) % 3];
    }
}

// (points, matrix, made)
KERNEL(project) {
  const double *m = given[1].doubles;
  for (int n = 0; n < given[0].count / 2; n++) {
    Point p = ((Point *)given[0].doubles)[n];
    double w = m[6] * p.x + m[7] * p.y + m[8];
    w = __builtin_fabs(w) > 1e-7 ? 1 / w : 0;
    ((Point *)given[2].doubles)[n] = (Point){(m[0] * p.x + m[1] * p.y + m[2]) * w, (m[3] * p.x + m[4] * p.y + m[5]) * w};
  }
  return 0;
}

// The homography from the unit square to those corners, times a factor that saves dividing.
static void from_square(const Point *p, double *m) {
  Point skew = {p[0].x - p[1].x + p[2].x - p[3].x, p[0].y - p[1].y + p[2].y - p[3].y};
  double w = (p[1].x - p[2].x) * (p[3].y - p[2].y) - (p[3].x - p[2].x) * (p[1].y - p[2].y);
  double g = skew.x * (p[3].y - p[2].y) - skew.y * (p[3].x - p[2].x);
  double h = skew.y * (p[1].x - p[2].x) - skew.x * (p[1].y - p[2].y);
  m[0] = (p[1].x - p[0].x) * w + g * p[1].x, m[1] = (p[3].x - p[0].x) * w + h * p[3].x, m[2] = p[0].x * w;
  m[3] = (p[1].y - p[0].y) * w + g * p[1].y, m[4] = (p[3].y - p[0].y) * w + h * p[3].y, m[5] = p[0].y * w;
  m[6] = g, m[7] = h, m[8] = w;
}

// (four corners, where they go, made)
KERNEL(homography) {
  double source[9], back[9], on[9], *made = given[2].doubles;
  from_square((Point *)given[0].doubles, source);
  from_square((Point *)given[1].doubles, on);
  adjugate(source, back);
  for (int n = 0; n < 9; n++) {
    const double *row = on + n / 3 * 3, *column = back + n % 3;
    made[n] = row[0] * column[0] + row[1] * column[3] + row[2] * column[6];
  }
  for (int n = 0; n < 9; n++) made[n] = made[8] ? made[n] / made[8] : n == 8;
  return 0;
}

static double signed_area(const Point *p, int count) {
  double twice = 0;
  for (int n = 0, before = count - 1; n < count; before = n++) twice += p[before].x * p[n].y - p[before].y * p[n].x;
  return twice / 2;
}

// (polygon, convex polygon). The first is cut with each edge of the second.
KERNEL(shared_area) {
  const Point *left = (Point *)given[0].doubles, *cutter = (Point *)given[1].doubles;
  int count = given[0].count / 2, edges = given[1].count / 2;
  double way = signed_area(cutter, edges);
  for (int edge = 0; edge < edges && count && way; edge++) {
    Point a = cutter[edge], b = cutter[(edge + 1) % edges], *kept = scratch(2 * count * sizeof(Point));
    int made = 0;
    for (int n = 0, before = count - 1; n < count; before = n++) {
      Point p = left[before], q = left[n];
      double was = way * ((b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x));
      double is = way * ((b.x - a.x) * (q.y - a.y) - (b.y - a.y) * (q.x - a.x));
      if ((was >= 0) != (is >= 0)) kept[made++] = (Point){(q.x * was - p.x * is) / (was - is), (q.y * was - p.y * is) / (was - is)};
      if (is >= 0) kept[made++] = q;
    }
    left = kept, count = made;
  }
  return way ? __builtin_fabs(signed_area(left, count)) : 0;
}
