#include "tasks/gather/assemble.hpp"

#include <fmt/core.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "base/encode/sheet.hpp"
#include "base/file/output_file.hpp"
#include "base/image/image_file.hpp"
#include "base/system/first_failure.hpp"

namespace meshkiln {
namespace {

Plane<Rgba8> loadPart(const OutputRecord& part, const SinkSettings& picture) {
  Plane<Rgba8> image = loadImage(part.path);
  if (image.width != picture.width || image.height != picture.height)
    throw Error(Fault::Asset, {.file = part.path, .message = "its size is not the manifest's"});
  return image;
}

void feedSink(FrameSink& sink, std::span<const OutputRecord> parts, const SinkSettings& picture) {
  struct Encoded {
    Plane<Rgba8> image;
    std::string bytes;
  };
  FirstFailure failure;
  size_t next = 0;
  const auto take = [&](tbb::flow_control& control) {
    if (next == parts.size() || failure.happened()) control.stop();
    return next++;
  };
  const auto encode = [&](size_t index) {
    Encoded frame;
    failure.attempt([&] {
      frame.image = loadPart(parts[index], picture);
      frame.bytes = sink.encode(frame.image);
    });
    return frame;
  };
  const auto append = [&](const Encoded& frame) { failure.attempt([&] { sink.append(frame.image, frame.bytes); }); };
  using tbb::filter_mode;
  tbb::parallel_pipeline(tbb::this_task_arena::max_concurrency(),
                         tbb::make_filter<void, size_t>(filter_mode::serial_in_order, take) &
                             tbb::make_filter<size_t, Encoded>(filter_mode::parallel, encode) &
                             tbb::make_filter<Encoded, void>(filter_mode::serial_in_order, append));
  failure.rethrow();
  sink.finish();
}

/// Only a manifest of version 1 has a sheet in parts. Returns the record of its atlas.
OutputRecord assembleSheet(const OutputPermit& output, std::span<const OutputRecord> parts, const SinkSettings& picture,
                           OutputGuard& guard) {
  const OutputPermit atlasOutput = guard.permit(atlasPathOf(output.path()));
  const SheetGrid grid = SheetGrid::of(picture.width, picture.height, picture.frames, {});
  AnyPlane sheet;
  Atlas atlas;
  grid.begin(sheet, Plane<Rgba8>());
  for (int frame = 0; frame < picture.frames; ++frame) {
    grid.place(sheet, frame, loadPart(parts[frame], picture));
    atlas.frames.push_back({fmt::format("{:04}", frame), picture.ticksBefore(1, 1000)});
  }
  const std::string json = atlasAsJson(atlas, grid, output.path());
  writeOutput(output, encodePng(std::get<Plane<Rgba8>>(sheet)));
  writeOutput(atlasOutput, json);
  return OutputRecord{atlasOutput.path(), FileKind::Data}.measure(asBytes(json));
}

}  // namespace

std::vector<OutputRecord> assemble(const TargetRecord& target, std::span<const OutputRecord> parts,
                                   const SinkSettings& picture, OutputGuard& guard) {
  SinkSettings settings = picture;
  settings.frames = target.frames;
  settings.fps = std::min(target.fps, infoOf(target.format).mostFps);
  const OutputPermit output = guard.permit(target.output.path);
  std::vector<OutputRecord> records = {target.output};
  if (target.format == FrameFormat::Sheet)
    records.push_back(assembleSheet(output, parts, settings, guard));
  else
    feedSink(*makeSink(target.format, output, settings), parts, settings);
  records.front().measure(mapFile(output.path()).bytes);
  return records;
}

}  // namespace meshkiln
