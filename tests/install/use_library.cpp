#include <algorithm>

#include "meshkiln/api.hpp"

/// Succeeds if the windmill covers some pixels of the mask, and a missing file is an Error.
int main() {
  namespace api = meshkiln::api;
  std::vector<uint8_t> mask(64 * 64);
  const api::Planes planes[] = {{.mask = mask}};
  api::Model::load(WINDMILL).pictures({{"size", "64"}}).draw(planes);
  try {
    api::Model::load("missing.glb");
  } catch (const meshkiln::Error& error) {
    return std::ranges::count(mask, 255) > 100 && !describe(error.diagnostic()).empty() ? 0 : 1;
  }
  return 1;
}
