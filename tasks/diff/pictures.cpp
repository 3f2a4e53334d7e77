#include "tasks/diff/pictures.hpp"

#include <fmt/core.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>

#include "pipeline/import/common/side_files.hpp"
#include "tasks/diff/frame_reader.hpp"

namespace meshkiln {
namespace {

bool hasExtensionAmong(const std::filesystem::path& path, std::string_view spaced) {
  return path.has_extension() && spaced.find(' ' + extensionOf(path) + ' ') != std::string_view::npos;
}

bool isDecodedInFull(const std::filesystem::path& path) {
  return hasExtensionAmong(path, " .png .apng .jpg .jpeg .webp .gif .bmp .tga ");
}

/// Browsers and formats round delays to hundredths of a second.
bool playAlike(const std::vector<double>& a, const std::vector<double>& b, double allowance) {
  double lead = 0;
  for (size_t i = 0; i < a.size() && a.size() > 1; ++i)
    if (std::fabs(lead += a[i] - b[i]) > allowance) return false;
  return true;
}

bool differInLowBits(const FrameReader& a, const FrameReader& b) {
  const std::vector<uint16_t> first = a.deepPixels(), second = b.deepPixels();
  if (!first.empty() && !second.empty()) return first != second || a.size() > 1;  // Later frames are read in 8 bits.
  return std::ranges::any_of(first.empty() ? second : first, [](uint16_t value) { return value % 257 != 0; });
}

}  // namespace

bool isPictureFile(const std::filesystem::path& path) {
  return isDecodedInFull(path) ||
         hasExtensionAmong(path, " .mp4 .webm .mov .mkv .avi .npy .exr .hdr .rgba .tif .tiff .dds .ktx2 .avif .svg ");
}

bool haveEqualBytes(const std::filesystem::path& a, const std::filesystem::path& b) {
  const SharedBytes first = mapArgument(a), second = mapArgument(b);
  return asText(first.bytes) == asText(second.bytes);
}

std::vector<std::filesystem::path> filesBelow(const std::filesystem::path& folder, const DiagnosticSink& warn) {
  std::vector<std::filesystem::path> files;
  for (std::filesystem::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name.starts_with("meshkiln-manifest") || name == "meshkiln-thumbnails" ||
        name == "index.html")
      entry.disable_recursion_pending();
    else if (!entry->is_directory())
      files.push_back(entry->path().lexically_relative(folder));
    else if (entry->is_symlink())
      warnOfLinkedFolder(entry->path(), folder, warn);
  }
  std::ranges::sort(files);
  return files;
}

void comparePictureFiles(const std::string& name, const std::filesystem::path& a, const std::filesystem::path& b,
                         DiffTally& tally) {
  const bool equalBytes = haveEqualBytes(a, b);
  if (!isDecodedInFull(a) || !isDecodedInFull(b)) {
    if (!equalBytes)
      tally.mismatches.push_back(
          fmt::format("{}: the bytes differ, and such files are not compared by their pixels", name));
    return;
  }
  FrameReader first(a), second(b);
  if (first.size() != second.size())
    tally.mismatches.push_back(
        fmt::format("{}: the frame counts differ: {} and {}", name, first.size(), second.size()));
  else if (!playAlike(first.delays(), second.delays(), 0.0101))
    tally.mismatches.push_back(fmt::format("{}: the frames are timed differently", name));
  else if (!equalBytes)
    tally.differsFinely |= !playAlike(first.delays(), second.delays(), 0.0011);
  for (size_t frame = 0; frame < std::min(first.size(), second.size()); ++frame) {
    Plane<Rgba8> before, after;
    tbb::parallel_invoke([&] { before = first.next(); }, [&] { after = second.next(); });
    tally.add(first.size() > 1 ? fmt::format("{}, frame {}", name, frame) : name, before, after);
  }
  if (!equalBytes) tally.differsFinely |= differInLowBits(first, second);
}

void comparePictureFolders(const DiffSettings& settings, TaskContext& context, DiffTally& tally) {
  std::vector<std::filesystem::path> pictures[2], others[2];
  for (int side = 0; side < 2; ++side) {
    const std::filesystem::path& folder = side == 0 ? settings.first : settings.second;
    for (std::filesystem::path& file : filesBelow(folder, context.report)) {
      context.guard.noteInput(folder / file);
      (isPictureFile(file) ? pictures : others)[side].push_back(std::move(file));
    }
    if (pictures[side].empty())
      throw Error(Fault::Call, {.file = folder.string(), .message = "the folder holds no images and no models"});
  }
  const bool namedAlike = pictures[0] == pictures[1];
  if (pictures[0].size() != pictures[1].size()) {
    tally.mismatches.push_back(
        fmt::format("the frame counts differ: {} and {}", pictures[0].size(), pictures[1].size()));
    std::erase_if(pictures[0], [&](const auto& name) { return !std::ranges::binary_search(pictures[1], name); });
    pictures[1] = pictures[0];
  }
  for (size_t i = 0; i < pictures[0].size(); ++i)
    comparePictureFiles(pictures[0][i].string(), settings.first / pictures[0][i], settings.second / pictures[1][i],
                        tally);

  // Atlases and cameras name their pictures, so they can be equal only where those are named alike.
  for (const std::filesystem::path& file : others[0])
    if (settings.exact && namedAlike && std::ranges::binary_search(others[1], file) &&
        !haveEqualBytes(settings.first / file, settings.second / file))
      tally.mismatches.push_back(file.string() + ": the bytes differ");
}

}  // namespace meshkiln
