#include <fmt/core.h>

#include <algorithm>

#include "tasks/diff/diff.hpp"

namespace meshkiln {

void DiffTally::add(const std::string& name, const Plane<Rgba8>& a, const Plane<Rgba8>& b) {
  if (a.width != b.width || a.height != b.height)
    return mismatches.push_back(
        fmt::format("{}: the sizes differ: {}x{} and {}x{}", name, a.width, a.height, b.width, b.height));
  const render::Difference difference = render::compareImages(a, b);
  total += difference;
  lowestSsim = std::min(lowestSsim, difference.ssim());
  if (pictures++ > 0 && difference.psnr() >= worst.psnr()) return;
  worst = difference;
  worstName = name;
  before = a;
  after = b;
}

void DiffTally::add(const std::string& prefix, const DiffTally& other) {
  for (const std::string& mismatch : other.mismatches) mismatches.push_back(prefix + mismatch);
  total += other.total;
  lowestSsim = std::min(lowestSsim, other.lowestSsim);
  differsFinely |= other.differsFinely;
  if (other.pictures > 0 && (pictures == 0 || other.worst.psnr() < worst.psnr())) {
    worst = other.worst;
    worstName = prefix + other.worstName;
    before = other.before;
    after = other.after;
  }
  pictures += other.pictures;
}

bool DiffTally::passes(const DiffSettings& settings) const {
  if (settings.exact) return isIdentical();
  return mismatches.empty() && worst.psnr() >= settings.threshold && lowestSsim >= settings.minSsim;
}

}  // namespace meshkiln
