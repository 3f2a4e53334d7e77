#include "tasks/run/manifest.hpp"

#include <fmt/core.h>
#include <isa-l/crc64.h>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <system_error>

#include "base/file/output_file.hpp"
#include "base/json/settings_file.hpp"
#include "tasks/render/sheet.hpp"

namespace meshkiln {
namespace {

constexpr int kManifestVersion = 1;
constexpr std::string_view kShardMark = ".shard-";
constexpr std::string_view kStatusNames[] = {"unfinished", "rendered", "current", "failed", "other-shard"};
constexpr std::string_view kSeverityNames[] = {"error", "warning", "info", "hint"};

/// JSON holds only Unicode, and a file's name may be any bytes. Such a name has each byte from 0x80 up written as
/// U+EF00 plus the byte, which is in the private use area.
std::string storedName(const std::string& name) {
  const auto dump = [&](Json::error_handler_t invalid) { return Json(name).dump(-1, ' ', false, invalid); };
  if (dump(Json::error_handler_t::ignore) == dump(Json::error_handler_t::replace) &&
      name.find('\xEE') == std::string::npos)
    return name;
  std::string stored;
  for (const unsigned char byte : name) {
    if (byte < 0x80)
      stored += char(byte);
    else
      stored += {'\xEE', char(0xBC | byte >> 6), char(0x80 | (byte & 0x3F))};
  }
  return stored;
}

std::string actualName(std::string name) {
  for (size_t at = 0; at + 2 < name.size(); ++at)
    if (name[at] == '\xEE') name.replace(at, 3, 1, char((name[at + 1] & 3) << 6 | (name[at + 2] & 0x3F)));
  return name;
}

class ManifestWriter {
 public:
  explicit ManifestWriter(const std::filesystem::path& path)
      : folder_(absolute(path).lexically_normal().parent_path()) {}

  Json write(const Manifest& manifest) const {
    Json json = {{"version", kManifestVersion},
                 {"settings", manifest.settings},
                 {"format", infoOf(manifest.format).name},
                 {"width", manifest.picture.width},
                 {"height", manifest.picture.height},
                 {"fps", manifest.picture.fps},
                 {"quality", manifest.picture.quality},
                 {"shard", {{"index", manifest.shard.index}, {"count", manifest.shard.count}}},
                 {"models", Json::array()}};
    if (!manifest.gallery.empty()) json["gallery"] = relative(manifest.gallery);
    if (!manifest.contactSheet.empty()) json["contactSheet"] = relative(manifest.contactSheet);
    for (const ModelRecord& model : manifest.models) json["models"].push_back(write(model));
    return json;
  }

 private:
  std::string relative(const std::filesystem::path& path) const {
    return storedName(
        (path.is_absolute() ? path : workingFolder_ / path).lexically_normal().lexically_relative(folder_).string());
  }

  Json write(const OutputRecord& output) const {
    return {{"path", relative(output.path)}, {"bytes", output.bytes}, {"checksum", output.checksum}};
  }

  Json write(const ModelRecord& model) const {
    Json json = {{"name", storedName(model.name)},
                 {"input", relative(model.input)},
                 {"status", kStatusNames[static_cast<size_t>(model.status)]},
                 {"outputs", Json::array()}};
    if (!model.error.empty()) json["error"] = model.error;
    if (model.frames > 0)
      json.update({{"fingerprint", model.fingerprint},
                   {"sideFiles", Json::array()},
                   {"inputBytes", model.inputBytes},
                   {"triangles", model.triangles},
                   {"frames", model.frames},
                   {"seconds",
                    {{"load", std::round(model.loadSeconds * 1e4) / 1e4},
                     {"render", std::round(model.renderSeconds * 1e4) / 1e4}}}});
    for (const std::filesystem::path& file : model.sideFiles) json["sideFiles"].push_back(storedName(file));
    if (!model.target.empty()) json["target"] = relative(model.target);
    for (const auto& [frame, output] : model.frameFiles) json["outputs"].emplace_back(write(output))["frame"] = frame;
    for (const OutputRecord& output : model.wholeFiles) json["outputs"].push_back(write(output));
    for (const Diagnostic& finding : model.findings)
      json["findings"].push_back({{"code", finding.code},
                                  {"severity", nameOf(finding.severity)},
                                  {"pointer", finding.pointer},
                                  {"message", finding.message},
                                  {"count", finding.count}});
    return json;
  }

  std::filesystem::path workingFolder_ = std::filesystem::current_path();
  std::filesystem::path folder_;
};

class ManifestReader {
 public:
  explicit ManifestReader(const std::filesystem::path& path)
      : file_(SettingsFile::load(path, kManifestVersion)), folder_(path.parent_path()) {}

  Manifest read() const {
    const Item root = file_.root();
    std::vector<std::string_view> formats;
    for (const FrameFormatInfo& info : kFrameFormats) formats.push_back(info.name);
    Manifest manifest{file_.text(root["settings"]),
                      kFrameFormats[file_.choice(root["format"], formats)].format,
                      {{},
                       whole(root["width"], 1, 16384),
                       whole(root["height"], 1, 16384),
                       0,
                       std::clamp(root["fps"].number(), 0.01, 1000.0),
                       whole(root["quality"], 1, 100)},
                      {whole(root["shard"]["index"], 0, 100000), whole(root["shard"]["count"], 1, 100000)},
                      path(root["gallery"]),
                      path(root["contactSheet"])};
    for (const Item& model : file_.array(root["models"])) manifest.models.push_back(readModel(model));
    return manifest;
  }

 private:
  int whole(const Item& item, int low, int high) const {
    if (item.index() < low || item.index() > high)
      file_.fail(item, fmt::format("this must be a whole number from {} to {}", low, high));
    return item.index();
  }

  std::filesystem::path path(const Item& item) const {
    return item ? (folder_ / actualName(file_.text(item))).lexically_normal() : "";
  }

  ModelRecord readModel(const Item& item) const {
    ModelRecord model{.name = actualName(file_.text(item["name"])),
                      .input = path(item["input"]),
                      .status = static_cast<ModelStatus>(file_.choice(item["status"], kStatusNames)),
                      .error = std::string(item["error"].text()),
                      .fingerprint = std::string(item["fingerprint"].text()),
                      .inputBytes = item["inputBytes"].whole(),
                      .triangles = item["triangles"].whole(),
                      .frames = item["frames"] ? whole(item["frames"], 1, 1000000) : 0,
                      .loadSeconds = item["seconds"]["load"].number(),
                      .renderSeconds = item["seconds"]["render"].number(),
                      .target = path(item["target"])};
    for (const Item& file : file_.array(item["sideFiles"])) model.sideFiles.emplace_back(actualName(file_.text(file)));
    for (const Item& output : file_.array(item["outputs"])) {
      OutputRecord& record = output["frame"] ? model.frameFiles[whole(output["frame"], 0, model.frames - 1)]
                                             : model.wholeFiles.emplace_back();
      record = {path(output["path"]), output["bytes"].whole(), file_.text(output["checksum"])};
    }
    for (const Item& finding : file_.array(item["findings"]))
      model.findings.push_back({.code = file_.text(finding["code"]),
                                .severity = static_cast<Severity>(file_.choice(finding["severity"], kSeverityNames)),
                                .pointer = file_.text(finding["pointer"]),
                                .message = file_.text(finding["message"]),
                                .count = finding["count"].whole(1)});
    return model;
  }

  SettingsFile file_;
  std::filesystem::path folder_;
};

}  // namespace

std::string checksumOf(Bytes bytes) { return fmt::format("{:016x}", crc64_ecma_refl(0, bytes.data(), bytes.size())); }

OutputRecord OutputRecord::of(std::filesystem::path path, Bytes contents) {
  return {std::move(path), contents.size(), checksumOf(contents)};
}

bool OutputRecord::isIntact() const {
  std::error_code failure;
  return std::filesystem::file_size(path, failure) == bytes && checksumOf(mapFile(path).bytes) == checksum;
}

std::vector<OutputRecord> recordWholeFiles(FrameFormat format, const std::filesystem::path& path) {
  std::vector<OutputRecord> records = {OutputRecord::of(path, mapFile(path).bytes)};
  if (format == FrameFormat::Sheet)
    records.push_back(OutputRecord::of(atlasPathOf(path), mapFile(atlasPathOf(path)).bytes));
  return records;
}

void writeManifest(const Manifest& manifest, const std::filesystem::path& path) {
  writeOutput(OutputGuard().permit(path),
              ManifestWriter(path).write(manifest).dump(1, ' ', false, Json::error_handler_t::replace) + '\n');
}

Manifest readManifest(const std::filesystem::path& path) { return ManifestReader(path).read(); }

std::filesystem::path manifestOfShard(const std::filesystem::path& whole, Shard shard) {
  if (shard.count == 1) return whole;
  return whole.parent_path() / fmt::format("{}{}{}-of-{}{}", whole.stem().string(), kShardMark, shard.index,
                                           shard.count, whole.extension().string());
}

std::filesystem::path wholeManifestOf(const std::filesystem::path& path) {
  const std::string stem = path.stem().string();
  return path.parent_path() / (stem.substr(0, stem.rfind(kShardMark)) + path.extension().string());
}

std::vector<std::filesystem::path> shardManifestsOf(const std::filesystem::path& whole) {
  std::vector<std::filesystem::path> found;
  std::error_code noFolder;
  for (const auto& entry :
       std::filesystem::directory_iterator(whole.has_parent_path() ? whole.parent_path() : ".", noFolder)) {
    const std::filesystem::path name = entry.path().filename();
    if (name != whole.filename() && wholeManifestOf(name) == whole.filename())
      found.push_back(whole.parent_path() / name);
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace meshkiln
