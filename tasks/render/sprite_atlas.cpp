#include "tasks/render/sprite_atlas.hpp"

#include <fmt/core.h>

namespace meshkiln {
namespace {

std::optional<std::array<double, 2>> pivotOf(const PictureSet& set, const PictureKey& key) {
  const auto [world, lens] = set.cameraOf(key);
  const g3::vec3f foot = g3::affineInverse(world).transformPoint(set.framing().foot);
  const double halfHeight = lens.orthographic ? lens.halfHeight : -foot.z * std::tan(lens.fovY / 2.0);
  if (!(halfHeight > 0)) return std::nullopt;
  const auto rounded = [](double share) { return std::round(share * 1e5) / 1e5; };
  return {{rounded(0.5 + foot.x / halfHeight / 2 * set.frame().height / set.frame().width),
           rounded(0.5 - foot.y / halfHeight / 2)}};
}

std::string nameOfShot(const PictureLabel& label) {
  std::string name;
  for (const std::string& part : {label.variant, label.clip, label.view})
    if (!part.empty()) name += (name.empty() ? "" : "_") + part;
  return name;
}

}  // namespace

SheetGrid gridOf(const OutputPlan& plan, const PlannedFile& file, std::optional<int> columns) {
  const PictureSet& set = plan.set();
  const auto cells = static_cast<int>(file.pictures.size());
  const auto lengthAt = [&](int picture) {
    return static_cast<int>(set.timeline(set.keyOf(picture).clip).moments.size());
  };
  const int length = lengthAt(file.pictures.front()), width = set.frame().width, height = set.frame().height;
  const bool rowsFit = length <= SheetGrid::kLongestSide / width && cells / length <= SheetGrid::kLongestSide / height;
  if (!columns && length > 1 && length < cells && rowsFit &&
      std::ranges::all_of(file.pictures, [&](int picture) { return lengthAt(picture) == length; }))
    columns = length;
  return SheetGrid::of(width, height, cells, columns);
}

Atlas atlasOf(const OutputPlan& plan, const PlannedFile& file) {
  const PictureSet& set = plan.set();
  Atlas atlas;
  for (const int picture : file.pictures) {
    const PictureKey key = set.keyOf(picture);
    const auto cell = static_cast<int>(atlas.frames.size());
    const std::string shot = nameOfShot(plan.labelOf(key));
    if (key.frame == 0) atlas.tags.push_back({shot.empty() ? set.clipNames()[key.clip] : shot, cell});
    atlas.tags.back().last = cell;
    const auto milliseconds = static_cast<int>(std::lround(std::clamp(1000 / set.timeline(key.clip).fps, 1.0, 1e9)));
    atlas.frames.push_back(
        {fmt::format("{}{}{:04}", shot, shot.empty() ? "" : "_", key.frame), milliseconds, pivotOf(set, key)});
  }
  if (const g3::Lens lens = set.cameraOf({}).lens; lens.orthographic)
    atlas.pixelsPerMetre = static_cast<float>(set.frame().height) / 2 / lens.halfHeight;
  return atlas;
}

}  // namespace meshkiln
