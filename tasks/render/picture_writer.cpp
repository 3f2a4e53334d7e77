#include "tasks/render/picture_writer.hpp"

#include <fmt/core.h>

#include "base/file/output_file.hpp"
#include "tasks/render/camera_file.hpp"
#include "tasks/render/sprite_atlas.hpp"

namespace meshkiln {

PictureWriter::PictureWriter(const RenderSettings& settings, const OutputPlan& plan, std::vector<DueFile> due,
                             FrameRange streamed, WriterObserver observer)
    : settings_(settings),
      plan_(plan),
      due_(std::move(due)),
      observer_(std::move(observer)),
      dueOf_(plan.naming().passes.size(), std::vector<int>(plan.set().size(), -1)) {
  const PictureSet& set = plan.set();
  const render::DrawList first = set.shotsOf(0)->shots.front().drawListAt(0);
  for (const render::Draw& draw : first.draws) triangles_ += draw.geometry->triangleCount();
  const auto isGray = [](const render::Draw& draw) { return render::shadingModes()[draw.style.mode].gray16; };
  const bool drawsGray = !first.draws.empty() && std::ranges::all_of(first.draws, isGray);
  for (const PassOutput& output : plan.naming().passes) {
    forms_.push_back({output.pass, output.format, drawsGray && output.format == FrameFormat::Png && !output.onSheet});
    if (output.pass == Pass::Depth && !holdsFloats(output.format)) depthUnit_ = depthUnitOf(set);
  }

  for (size_t i = 0; i < due_.size(); ++i) {
    const PlannedFile& file = due_[i].file;
    if (file.kind == FileKind::Data) continue;
    for (const int picture : file.pictures) dueOf_[file.pass][picture] = static_cast<int>(i);
    if (file.kind == FileKind::Animation) collectors_[i];
    if (file.kind == FileKind::Sheet) collectors_[i].grid = gridOf(plan, file, settings.columns);
  }
  for (int picture = 0; picture < set.size(); ++picture)
    if ((picture >= streamed.first && picture < streamed.end) ||
        std::ranges::any_of(dueOf_, [&](const std::vector<int>& ofPass) { return ofPass[picture] >= 0; }))
      pictures_.push_back(picture);
}

RunStats PictureWriter::run(FramePump& pump) {
  const PictureSet& set = plan_.set();
  const auto isAnimation = [](const DueFile& due) { return due.file.kind == FileKind::Animation; };
  const bool inOrder = plan_.naming().isStream || std::ranges::any_of(due_, isAnimation);
  RunStats stats;
  for (std::span<const int> rest = pictures_; !rest.empty();) {
    const int variant = set.keyOf(rest.front()).variant;
    const auto count =
        static_cast<size_t>(std::ranges::lower_bound(rest, (variant + 1) * set.picturesPerVariant()) - rest.begin());
    const RunStats ofVariant =
        pump.pump({set, *set.shotsOf(variant), forms_, rest.first(count), triangles_,
                   [this](int picture, PassCanvas& canvas) { encode(picture, canvas); },
                   [this](int picture, PassCanvas& canvas) { write(picture, canvas); }, inOrder});
    stats += ofVariant;
    if (ofVariant.frames < count) return stats;
    rest = rest.subspan(count);
  }
  for (const DueFile& due : due_)
    if (due.file.kind == FileKind::Data) writeFile(due, dataOf(due.file));
  return stats;
}

void PictureWriter::encode(int picture, PassCanvas& canvas) {
  const PassSpace space(plan_.set(), plan_.set().keyOf(picture), settings_.pictures.worldUp);
  for (int pass = 0; pass < std::ssize(forms_); ++pass) {
    const int due = dueOf_[pass][picture];
    if (due < 0 && !plan_.naming().isStream) continue;
    const AnyPlane& plane = canvas.develop(pass, forms_[pass], space, depthUnit_.value_or(1));
    if (due >= 0)
      canvas.encoded[pass] = encodeFor(due, picture, plane);
    else if (isStill(forms_[pass].format))
      canvas.encoded[pass] = encodeFile(plane, pass);
  }
}

std::string PictureWriter::encodeFile(const AnyPlane& plane, int pass) const {
  std::string file = encodeStill(plane, forms_[pass].format, settings_.quality);
  if (forms_[pass].pass == Pass::Depth && forms_[pass].format == FrameFormat::Png) {
    constexpr size_t kAfterHeader = 33;
    std::string note;
    appendPngChunk(note, "tEXt", fmt::format("depth_unit_scale_factor{}{:g}", '\0', *depthUnit_));
    file.insert(kAfterHeader, note);
  }
  return file;
}

std::string PictureWriter::encodeFor(size_t due, int picture, const AnyPlane& plane) {
  const PlannedFile& file = due_[due].file;
  if (file.kind == FileKind::Frame)
    return forms_[file.pass].format == FrameFormat::Npy ? npyHeader(viewOf(plane)) : encodeFile(plane, file.pass);
  if (file.kind == FileKind::Part) return encodePng(std::get<Plane<Rgba8>>(plane));

  Collector& collector = collectors_.at(due);
  std::unique_lock lock(collector.mutex);
  if (file.kind == FileKind::Sheet) {
    if (!collector.sheet) collector.grid.begin(collector.sheet.emplace(), plane);
    lock.unlock();
    const auto cell = static_cast<int>(std::ranges::lower_bound(file.pictures, picture) - file.pictures.begin());
    collector.grid.place(*collector.sheet, cell, plane);
    return {};
  }
  if (!collector.sink) {
    const render::Settings& frame = plan_.set().frame();
    collector.sink = makeSink(forms_[file.pass].format, due_[due].permit,
                              {frame.width, frame.height, static_cast<int>(file.pictures.size()), plan_.fpsOf(file),
                               settings_.quality, settings_.audio, settings_.pictures.view.timing.start.value_or(0)});
  }
  lock.unlock();
  return collector.sink->encode(std::get<Plane<Rgba8>>(plane));
}

void PictureWriter::write(int picture, PassCanvas& canvas) {
  for (size_t pass = 0; pass < forms_.size(); ++pass) {
    if (const int due = dueOf_[pass][picture]; due >= 0)
      writeTo(due, canvas.developed(pass), canvas.encoded[pass]);
    else if (plan_.naming().isStream)
      observer_.stream(isStill(forms_[pass].format) ? canvas.encoded[pass]
                                                    : asText(viewOf(canvas.developed(pass)).bytes));
  }
  observer_.drew(1.0 / static_cast<double>(pictures_.size()));
}

void PictureWriter::writeTo(size_t due, const AnyPlane& plane, const std::string& encoded) {
  const PlannedFile& file = due_[due].file;
  // An array goes straight from the canvas, behind its header.
  if (file.kind <= FileKind::Part)
    return writeFile(due_[due], encoded, forms_[file.pass].format == FrameFormat::Npy ? viewOf(plane).bytes : Bytes());
  Collector& collector = collectors_.at(due);
  if (file.kind == FileKind::Animation) collector.sink->append(std::get<Plane<Rgba8>>(plane), encoded);
  if (++collector.received < file.pictures.size()) return;
  if (file.kind == FileKind::Sheet)
    return writeFile(due_[due], encodeFile(*std::exchange(collector.sheet, {}), file.pass));
  std::exchange(collector.sink, {})->finish();
  if (observer_.wrote && !isWrittenInPlace(file.path))
    observer_.wrote(plan_.recordOf(file).measure(mapFile(file.path).bytes));
}

void PictureWriter::writeFile(const DueFile& due, std::string_view bytes, Bytes more) const {
  OutputFile file(due.permit);
  file.write(bytes);
  file.write(asText(more));
  file.commit();
  if (observer_.wrote) observer_.wrote(plan_.recordOf(due.file).measure(asBytes(bytes), more));
}

std::string PictureWriter::dataOf(const PlannedFile& file) const {
  if (file.data == DataKind::Cameras) return camerasAsJson(plan_, file, settings_.pictures.worldUp, depthUnit_);
  if (file.data == DataKind::Ids) return idsAsJson(plan_.set());
  return atlasAsJson(atlasOf(plan_, file), gridOf(plan_, file, settings_.columns),
                     plan_.fileOf(file.pictures.front(), file.pass).path);
}

}  // namespace meshkiln
