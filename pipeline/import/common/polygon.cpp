#include "pipeline/import/common/polygon.hpp"

#include <algorithm>
#include <deque>
#include <numeric>

namespace meshkiln {
namespace {

using Point = std::array<double, 2>;

/// Positive where a, b, c turn counter-clockwise.
double turn(const Point& a, const Point& b, const Point& c) {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

vec3f fanArea(std::span<const uint32_t> corners, std::span<const vec3f> positions, size_t last) {
  return cross(positions[corners[last - 1]] - positions[corners[0]], positions[corners[last]] - positions[corners[0]]);
}

vec3f normalOf(std::span<const uint32_t> corners, std::span<const vec3f> positions) {
  vec3f normal{};
  for (size_t i = 2; i < corners.size(); ++i) normal += fanArea(corners, positions, i);
  return normal;
}

/// Seen along the axis nearest to `normal`, from its side.
std::vector<Point> flatten(std::span<const uint32_t> corners, std::span<const vec3f> positions, vec3f normal) {
  const std::array<float, 3> along = {normal.x, normal.y, normal.z};
  const size_t axis = std::ranges::max_element(along, {}, [](float part) { return std::fabs(part); }) - along.begin();
  std::vector<Point> points;
  for (const uint32_t corner : corners) {
    const std::array<float, 3> p = {positions[corner].x, positions[corner].y, positions[corner].z};
    points.push_back({p[(axis + 1) % 3], along[axis] < 0 ? -p[(axis + 2) % 3] : p[(axis + 2) % 3]});
  }
  return points;
}

/// A k-d tree of the corners that could lie inside an ear.
class Obstacles {
 public:
  Obstacles(std::span<const Point> points, std::vector<uint32_t> corners)
      : points_(points), corners_(std::move(corners)), boxes_(corners_.size()) {
    build(0, corners_.size());
  }

  /// Whether a corner that `counts` lies in the triangle or on its edges, apart from its own corners.
  template <class Counts>
  bool touches(const std::array<Point, 3>& triangle, const Counts& counts) const {
    return touches(triangle, counts, 0, corners_.size());
  }

 private:
  struct Box {
    Point low = {HUGE_VAL, HUGE_VAL}, high = {-HUGE_VAL, -HUGE_VAL};
  };

  void build(size_t first, size_t end) {
    if (first == end) return;
    const size_t middle = (first + end) / 2;
    Box& box = boxes_[middle];
    for (size_t i = first; i < end; ++i) {
      for (const size_t axis : {0, 1}) {
        box.low[axis] = std::min(box.low[axis], points_[corners_[i]][axis]);
        box.high[axis] = std::max(box.high[axis], points_[corners_[i]][axis]);
      }
    }
    const size_t axis = box.high[0] - box.low[0] > box.high[1] - box.low[1] ? 0 : 1;
    std::ranges::nth_element(&corners_[first], &corners_[middle], corners_.data() + end, {},
                             [&](uint32_t corner) { return points_[corner][axis]; });
    build(first, middle);
    build(middle + 1, end);
  }

  static bool overlaps(const std::array<Point, 3>& triangle, const Box& box) {
    const auto& [a, b, c] = triangle;
    for (const size_t axis : {0, 1})
      if (std::max({a[axis], b[axis], c[axis]}) < box.low[axis] ||
          std::min({a[axis], b[axis], c[axis]}) > box.high[axis])
        return false;
    const auto reachesLeftOf = [&](const Point& from, const Point& to) {
      return turn(from, to, {to[1] > from[1] ? box.low[0] : box.high[0], to[0] > from[0] ? box.high[1] : box.low[1]}) >=
             0;
    };
    return reachesLeftOf(a, b) && reachesLeftOf(b, c) && reachesLeftOf(c, a);
  }

  template <class Counts>
  bool touches(const std::array<Point, 3>& triangle, const Counts& counts, size_t first, size_t end) const {
    const size_t middle = (first + end) / 2;
    if (first == end || !overlaps(triangle, boxes_[middle])) return false;
    const Point& point = points_[corners_[middle]];
    if (overlaps(triangle, {point, point}) && std::ranges::count(triangle, point) == 0 && counts(corners_[middle]))
      return true;
    return touches(triangle, counts, first, middle) || touches(triangle, counts, middle + 1, end);
  }

  std::span<const Point> points_;
  std::vector<uint32_t> corners_;
  std::vector<Box> boxes_;  ///< Around the range whose middle is at the same place.
};

/// Cutting off an ear changes only whether its two neighbours are ears, so each cut costs two more tests.
class EarClipper {
 public:
  explicit EarClipper(std::vector<Point> points) : points_(std::move(points)), left_(points_.size()) {
    for (uint32_t i = 0; i < left_; ++i)
      ring_.push_back({static_cast<uint32_t>((i + left_ - 1) % left_), static_cast<uint32_t>((i + 1) % left_)});
  }

  template <class Emit>
  void clipAll(const Emit& emit) {
    std::vector<uint32_t> concave;
    for (uint32_t i = 0; i < ring_.size(); ++i)
      if (turnAt(i) <= 0) concave.push_back(i);
    const Obstacles obstacles(points_, std::move(concave));
    const auto isObstacle = [&](uint32_t corner) { return !ring_[corner].isCut && turnAt(corner) <= 0; };
    const auto isEar = [&](uint32_t corner) {
      return turnAt(corner) > 0 &&
             !obstacles.touches({points_[ring_[corner].before], points_[corner], points_[ring_[corner].after]},
                                isObstacle);
    };
    clipWhile(isEar, emit);
    // What is left touches or crosses itself.
    clipWhile([&](uint32_t corner) { return turnAt(corner) == 0 || isEar(corner); }, emit);
    clipWhile([&](uint32_t corner) { return turnAt(corner) >= 0; }, emit);
    clipWhile([](uint32_t /*corner*/) { return true; }, emit);
  }

 private:
  struct Link {
    uint32_t before, after;
    uint32_t waiting = 0;  ///< Its entries in the queue. Only the last counts, which keeps triangles even in size.
    bool isCut = false;
  };

  double turnAt(uint32_t corner) const {
    return turn(points_[ring_[corner].before], points_[corner], points_[ring_[corner].after]);
  }

  template <class Test, class Emit>
  void clipWhile(const Test& canClip, const Emit& emit) {
    std::deque<uint32_t> queue;
    const auto enqueue = [&](uint32_t corner) {
      ++ring_[corner].waiting;
      queue.push_back(corner);
    };
    for (uint32_t i = 0; i < ring_.size(); ++i)
      if (!ring_[i].isCut) enqueue(i);
    for (; !queue.empty() && left_ > 2; queue.pop_front()) {
      Link& link = ring_[queue.front()];
      if (--link.waiting > 0 || !canClip(queue.front())) continue;
      emit(link.before, queue.front(), link.after);
      ring_[link.before].after = link.after;
      ring_[link.after].before = link.before;
      link.isCut = true;
      --left_;
      enqueue(link.before);
      enqueue(link.after);
    }
  }

  std::vector<Point> points_;
  std::vector<Link> ring_;
  size_t left_;
};

bool crossesRing(const Point& a, const Point& b, std::span<const Point> ring) {
  for (size_t i = 0; i < ring.size(); ++i) {
    const Point &c = ring[i], &d = ring[(i + 1) % ring.size()];
    if (c == a || c == b || d == a || d == b) continue;
    if (turn(a, b, c) * turn(a, b, d) <= 0 && turn(c, d, a) * turn(c, d, b) < 0) return true;
  }
  return false;
}

/// Whether the way from a corner to `target` starts inside the polygon.
bool opensToward(std::span<const Point> ring, size_t corner, const Point& target) {
  const Point &before = ring[(corner + ring.size() - 1) % ring.size()], &at = ring[corner],
              &after = ring[(corner + 1) % ring.size()];
  const bool leftOfFirst = turn(before, at, target) > 0, leftOfSecond = turn(at, after, target) > 0;
  return turn(before, at, after) > 0 ? leftOfFirst && leftOfSecond : leftOfFirst || leftOfSecond;
}

}  // namespace

void triangulate(std::span<const uint32_t> corners, std::span<const vec3f> positions,
                 std::vector<uint32_t>& triangles) {
  const auto emit = [&](size_t a, size_t b, size_t c) {
    for (const size_t corner : {a, b, c}) triangles.push_back(corners[corner]);
  };
  if (corners.size() > 3) {
    const vec3f normal = normalOf(corners, positions);
    bool fanFolds = false;
    for (size_t i = 2; i < corners.size(); ++i) fanFolds |= dot(fanArea(corners, positions, i), normal) < 0;
    if (fanFolds && std::isfinite(dot(normal, normal)))
      return EarClipper(flatten(corners, positions, normal)).clipAll(emit);
  }
  for (size_t i = 2; i < corners.size(); ++i) emit(0, i - 1, i);
}

void joinHole(std::vector<uint32_t>& outline, std::vector<uint32_t> hole,
              std::span<const std::vector<uint32_t>> laterHoles, std::span<const vec3f> positions) {
  const vec3f normal = normalOf(outline, positions);
  if (hole.size() < 3 || !std::isfinite(dot(normal, normal) + dot(normalOf(hole, positions), normal))) return;
  if (dot(normalOf(hole, positions), normal) > 0) std::ranges::reverse(hole);
  std::vector<std::vector<Point>> rings = {flatten(outline, positions, normal), flatten(hole, positions, normal)};
  for (const std::vector<uint32_t>& later : laterHoles) rings.push_back(flatten(later, positions, normal));

  std::vector<size_t> nearest(outline.size());
  std::iota(nearest.begin(), nearest.end(), 0);
  for (size_t start = 0; start < hole.size(); ++start) {
    const Point from = rings[1][start];
    std::ranges::sort(nearest, {}, [&](size_t i) {
      return std::pair(std::hypot(rings[0][i][0] - from[0], rings[0][i][1] - from[1]), i);
    });
    const auto visible = std::ranges::find_if(nearest, [&](size_t i) {
      return opensToward(rings[0], i, from) && opensToward(rings[1], start, rings[0][i]) &&
             std::ranges::none_of(rings, [&](const auto& ring) { return crossesRing(from, rings[0][i], ring); });
    });
    if (visible == nearest.end()) continue;
    std::rotate(hole.begin(), hole.begin() + static_cast<ptrdiff_t>(start), hole.end());
    hole.insert(hole.end(), {hole[0], outline[*visible]});
    outline.insert(outline.begin() + static_cast<ptrdiff_t>(*visible + 1), hole.begin(), hole.end());
    return;
  }
}

}  // namespace meshkiln
