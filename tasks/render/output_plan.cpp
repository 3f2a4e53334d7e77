#include "tasks/render/output_plan.hpp"

#include <fmt/core.h>

#include "base/encode/sheet.hpp"

namespace meshkiln {

OutputPlan::OutputPlan(const RenderSettings& settings, const OutputNaming& naming, const PictureSet& set,
                       std::string model)
    : settings_(settings),
      naming_(naming),
      set_(set),
      model_(std::move(model)),
      variants_(namesForFiles(set.variantNames())),
      clips_(namesForFiles(set.clipNames())),
      views_(namesForFiles(set.viewNames())) {
  for (int pass = 0; pass < std::ssize(naming.passes) && !naming.isStream; ++pass) addPass(pass);
  if (naming.cameras) addCameras();
  if (naming.ids) files_.push_back({naming.ids->expand(valuesOf({})), FileKind::Data, DataKind::Ids, 0, {0}});
}

FieldValues OutputPlan::valuesOf(const PictureKey& key) const {
  return {.model = model_,
          .variant = variants_[key.variant],
          .clip = clips_[key.clip],
          .view = key.view < std::ssize(views_) ? views_[key.view] : std::to_string(key.view),
          .frame = std::to_string(key.frame)};
}

std::string OutputPlan::pathOf(int pass, const PictureKey& key) const {
  const PassOutput& output = naming_.passes[pass];
  FieldValues values = valuesOf(key);
  values.pass = nameOf(output.pass);
  values.ext = infoOf(output.format).extension.substr(1);
  return output.pattern.expand(values);
}

void OutputPlan::addPass(int pass) {
  const PassOutput& output = naming_.passes[pass];
  const FileKind kind = output.onSheet           ? FileKind::Sheet
                        : isStill(output.format) ? FileKind::Frame
                                                 : FileKind::Animation;
  std::vector<int>& holders = holders_.emplace_back();
  std::map<std::string, int> sheets;
  for (int picture = 0; picture < set_.size(); ++picture) {
    const PictureKey key = set_.keyOf(picture);
    int holder = static_cast<int>(files_.size());
    if (kind != FileKind::Frame && key.frame > 0)
      holder = holders.back();
    else if (kind == FileKind::Sheet)
      holder = sheets.try_emplace(pathOf(pass, key), holder).first->second;
    if (holder == std::ssize(files_)) files_.push_back({pathOf(pass, key), kind, DataKind::None, pass});
    files_[holder].pictures.push_back(picture);
    holders.push_back(holder);
  }
  for (const auto& [path, sheet] : sheets)
    files_.push_back({atlasPathOf(path), FileKind::Data, DataKind::Atlas, pass, files_[sheet].pictures});
}

void OutputPlan::addCameras() {
  std::map<std::string, std::vector<int>> pictures;
  for (int picture = 0; picture < set_.size(); ++picture)
    pictures[naming_.cameras->expand(valuesOf(set_.keyOf(picture)))].push_back(picture);
  for (auto& [path, described] : pictures)
    files_.push_back({path, FileKind::Data, DataKind::Cameras, 0, std::move(described)});
}

std::vector<PlannedFile> OutputPlan::shareOf(const PlannedFile& file, FrameRange share) const {
  const auto isOurs = [&](int picture) { return picture >= share.first && picture < share.end; };
  if (file.kind != FileKind::Animation || settings_.shard.count == 1)
    return isOurs(file.pictures.front()) ? std::vector{file} : std::vector<PlannedFile>();
  std::vector<PlannedFile> parts;
  for (const int picture : file.pictures)
    if (isOurs(picture))
      parts.push_back({fmt::format("{}.frames/{:04}.png", file.path, picture - file.pictures.front()),
                       FileKind::Part,
                       DataKind::None,
                       file.pass,
                       {picture}});
  return parts;
}

PictureLabel OutputPlan::labelOf(const PictureKey& key) const {
  const ViewSettings& view = settings_.pictures.view;
  return {view.variants.empty() ? "" : set_.variantNames()[key.variant],
          view.clips.empty() ? "" : set_.clipNames()[key.clip],
          view.camera.views.kind == ViewsSettings::Kind::One ? "" : set_.viewNames()[key.view]};
}

OutputRecord OutputPlan::recordOf(const PlannedFile& file) const {
  const PictureKey key = set_.keyOf(file.pictures.front());
  OutputRecord record{file.path, file.kind, labelOf(key), key.frame, file.pictures.front()};
  const PictureLabel last = labelOf(set_.keyOf(file.pictures.back()));
  for (const auto name : {&PictureLabel::variant, &PictureLabel::clip, &PictureLabel::view})
    if (record.label.*name != last.*name) (record.label.*name).clear();
  const bool hasPasses = naming_.passes.size() > 1 || naming_.passes.front().pass != Pass::Color;
  if (hasPasses && file.data <= DataKind::Atlas) record.label.pass = nameOf(naming_.passes[file.pass].pass);
  return record;
}

double OutputPlan::fpsOf(const PlannedFile& file) const {
  const double fps = set_.timeline(set_.keyOf(file.pictures.front()).clip).fps;
  return std::clamp(fps, 0.01, infoOf(naming_.passes[file.pass].format).mostFps);
}

}  // namespace meshkiln
