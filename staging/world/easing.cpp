// The curves and their constants are Robert Penner's, as CSS libraries and game engines have them.
#include "staging/world/easing.hpp"

#include <cmath>
#include <numbers>

namespace meshkiln {
namespace {

/// A fall, then three rebounds of a quarter of the height before.
double bounceOut(double t) {
  const double x = 2.75 * t;
  if (x < 1) return x * x;
  const auto arc = [&](double peak, double halfWidth) { return 1 + (x - peak) * (x - peak) - halfWidth * halfWidth; };
  return x < 2 ? arc(1.5, 0.5) : x < 2.5 ? arc(2.25, 0.25) : arc(2.625, 0.125);
}

double easeIn(Easing::Curve curve, double t, bool halved) {
  using enum Easing::Curve;
  constexpr double kPi = std::numbers::pi;
  const double overshoot = halved ? 1.70158 * 1.525 : 1.70158;  // Either way it overshoots by a tenth.
  const double period = halved ? 0.45 : 0.3;
  switch (curve) {
    case Sine:
      return 1 - std::cos(t * kPi / 2);
    case Quad:
      return t * t;
    case Cubic:
      return t * t * t;
    case Quart:
      return t * t * t * t;
    case Quint:
      return t * t * t * t * t;
    case Expo:
      return std::exp2(10 * t - 10);
    case Circ:
      return 1 - std::sqrt(1 - t * t);
    case Back:
      return t * t * ((overshoot + 1) * t - overshoot);
    case Elastic:
      return std::exp2(10 * t - 10) * std::cos((t - 1) * 2 * kPi / period);
    case Bounce:
      return 1 - bounceOut(1 - t);
    default:
      return t;
  }
}

}  // namespace

double Easing::operator()(double progress) const {
  if (progress <= 0 || progress >= 1) return progress <= 0 ? 0 : 1;
  if (end == End::In) return easeIn(curve, progress, false);
  if (end == End::Out) return 1 - easeIn(curve, 1 - progress, false);
  return progress < 0.5 ? easeIn(curve, 2 * progress, true) / 2 : 1 - easeIn(curve, 2 - 2 * progress, true) / 2;
}

const std::vector<std::string>& easingNames() {
  static const std::vector<std::string> names = [] {
    std::vector<std::string> all = {"linear"};
    for (const char* curve : {"sine", "quad", "cubic", "quart", "quint", "expo", "circ", "back", "elastic", "bounce"})
      for (const std::string end : {"in-", "out-", "in-out-"}) all.push_back(end + curve);
    return all;
  }();
  return names;
}

Easing easingAt(size_t indexOfName) {
  if (indexOfName == 0) return {};
  return {static_cast<Easing::Curve>((indexOfName + 2) / 3), static_cast<Easing::End>((indexOfName - 1) % 3)};
}

}  // namespace meshkiln
