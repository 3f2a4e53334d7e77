#include "tasks/render/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/encode/frame_sink.hpp"
#include "base/encode/png.hpp"
#include "base/file/output_file.hpp"
#include "meshkiln/diagnostic.hpp"
#include "meshkiln/renderer/renderer.hpp"

namespace meshkiln {
namespace {

class SheetSink : public FrameSink {
 public:
  SheetSink(const OutputPermit&, const SinkSettings& settings)
      : settings_(settings), sheet_(settings.width, settings.height, settings.frames) {}

  void append(const render::Image& image, const std::string&) override {
    sheet_.add(image, fmt::format("{:04}", count_++));
  }
  void finish() override { sheet_.write(settings_.path, settings_.fps); }

 private:
  SinkSettings settings_;
  Sheet sheet_;
  int count_ = 0;
};

}  // namespace

Sheet::Sheet(int cellWidth, int cellHeight, int cellCount)
    : cellWidth_(cellWidth),
      cellHeight_(cellHeight),
      columns_(std::clamp(static_cast<int>(std::ceil(std::sqrt(cellCount))), 1, render::kMaxFrameSide / cellWidth)) {
  const int rows = (cellCount + columns_ - 1) / columns_;
  if (rows > render::kMaxFrameSide / cellHeight)
    throw callError(fmt::format("{} pictures of {}x{} do not fit a sheet, whose limit is {} pixels a side", cellCount,
                                cellWidth, cellHeight, render::kMaxFrameSide),
                    "Lower --size or --frames");
  image_.resize(columns_ * cellWidth, rows * cellHeight);
  std::ranges::fill(image_.pixels, render::Rgba8{});
}

void Sheet::add(const render::Image& image, std::string name) {
  const auto [row, column] = std::div(static_cast<int>(names_.size()), columns_);
  for (int y = 0; y < cellHeight_; ++y)
    std::copy_n(image.row(y), cellWidth_, image_.row(row * cellHeight_ + y) + ptrdiff_t{column} * cellWidth_);
  names_.push_back(std::move(name));
}

void Sheet::write(const std::filesystem::path& path, std::optional<double> fps) const {
  using nlohmann::json;
  // The layout is the "JSON array" of TexturePacker and Aseprite, which game engines read.
  json atlas = {{"frames", json::array()},
                {"meta",
                 {{"app", "meshkiln"},
                  {"version", "1"},
                  {"image", path.filename().string()},
                  {"format", "RGBA8888"},
                  {"size", {{"w", image_.width}, {"h", image_.height}}},
                  {"scale", "1"}}}};
  const auto rectangle = [&](int x, int y) { return json{{"x", x}, {"y", y}, {"w", cellWidth_}, {"h", cellHeight_}}; };
  for (int i = 0; i < std::ssize(names_); ++i) {
    json frame = {{"filename", names_[i]},
                  {"frame", rectangle(i % columns_ * cellWidth_, i / columns_ * cellHeight_)},
                  {"rotated", false},
                  {"trimmed", false},
                  {"spriteSourceSize", rectangle(0, 0)},
                  {"sourceSize", {{"w", cellWidth_}, {"h", cellHeight_}}}};
    if (fps) frame["duration"] = std::lround(1000 / *fps);
    atlas["frames"].push_back(std::move(frame));
  }
  OutputGuard guard;
  writeOutput(guard.permit(path), encodePng(image_));
  writeOutput(guard.permit(atlasPathOf(path)), atlas.dump(1, ' ', false, json::error_handler_t::replace) + '\n');
}

std::filesystem::path atlasPathOf(std::filesystem::path sheet) { return sheet.replace_extension(".json"); }

std::unique_ptr<FrameSink> makeSheetSink(const OutputPermit& output, const SinkSettings& settings) {
  return std::make_unique<SheetSink>(output, settings);
}

}  // namespace meshkiln
