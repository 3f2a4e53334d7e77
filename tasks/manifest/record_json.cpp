#include "tasks/manifest/record_json.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "base/json/text.hpp"

namespace meshkiln {
namespace {

constexpr std::string_view kStatusNames[] = {"unfinished", "rendered", "current", "failed", "other-shard"};
constexpr std::string_view kKindNames[] = {"frame", "part", "animation", "sheet", "data"};
constexpr std::string_view kSeverityNames[] = {"error", "warning", "info", "hint"};
constexpr std::pair<const char*, std::string PictureLabel::*> kLabelKeys[] = {{"variant", &PictureLabel::variant},
                                                                              {"clip", &PictureLabel::clip},
                                                                              {"view", &PictureLabel::view},
                                                                              {"pass", &PictureLabel::pass}};
constexpr int kMostPictures = 1000000, kMostShards = 100000, kLongestSide = 16384;

/// JSON holds only Unicode, and a file's name may be any bytes. Such a name has each byte from 0x80 up written as
/// U+EF00 plus the byte, which is in the private use area.
std::string storedName(const std::string& name) {
  const auto dump = [&](Json::error_handler_t invalid) { return Json(name).dump(-1, ' ', false, invalid); };
  if (std::ranges::all_of(name, [](unsigned char byte) { return byte < 0x80; })) return name;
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

/// Of an object, without its braces.
std::string membersOf(const Json& object) {
  const std::string text = jsonText(object, -1);
  return text.substr(1, text.size() - 3);
}

std::string nameMember(const std::string& name) { return '{' + membersOf({{"name", storedName(name)}}); }

int wholeIn(const SettingsFile& file, const Item& item, int low, int high) {
  if (item.index() < low || item.index() > high)
    file.fail(item, fmt::format("this must be a whole number from {} to {}", low, high));
  return item.index();
}

std::filesystem::path pathIn(const SettingsFile& file, const Item& item) {
  if (!item) return {};
  return (std::filesystem::path(file.name()).parent_path() / actualName(file.text(item))).lexically_normal();
}

FrameFormat formatIn(const SettingsFile& file, const Item& item) {
  const std::optional<FrameFormat> format = findFrameFormat(file.text(item));
  if (!format) file.fail(item, "this is no format of meshkiln's");
  return *format;
}

double fpsIn(const Item& item) { return std::clamp(item.number(), 0.01, 1000.0); }

/// Version 1 had one shot for each model, and left to the run what its files were.
void upgradeVersionOne(const SettingsFile& file, const Item& item, ModelRecord& model) {
  const RunRecord run = readRunRecord(file);
  const FileKind whole = run.format == FrameFormat::Sheet ? FileKind::Sheet : FileKind::Animation;
  model.settings = run.settings;
  if (item["target"] && model.frames > 0)
    model.targets = {{{pathIn(file, item["target"]), whole}, run.format, model.frames, run.picture.fps}};
  for (size_t i = 0; i < model.outputs.size(); ++i) {
    FileKind& kind = model.outputs[i].kind;
    if (item["outputs"].at(static_cast<int64_t>(i))["frame"])
      kind = run.format == FrameFormat::Png ? FileKind::Frame : FileKind::Part;
    else
      kind = model.outputs[i].path.ends_with(".json") ? FileKind::Data : whole;
  }
}

}  // namespace

std::string actualName(std::string stored) {
  for (size_t at = 0; at + 2 < stored.size(); ++at)
    if (stored[at] == '\xEE') stored.replace(at, 3, 1, char((stored[at + 1] & 3) << 6 | (stored[at + 2] & 0x3F)));
  return stored;
}

RecordWriter::RecordWriter(const std::filesystem::path& manifest)
    : workingFolder_(std::filesystem::current_path()),
      folder_((workingFolder_ / manifest).lexically_normal().parent_path()) {}

std::string RecordWriter::relative(const std::filesystem::path& path) const {
  return storedName((workingFolder_ / path).lexically_normal().lexically_relative(folder_).string());
}

Json RecordWriter::json(const OutputRecord& output) const {
  Json json = {{"path", relative(output.path)}, {"bytes", output.bytes}, {"checksum", output.checksum}};
  if (output.kind != FileKind::Frame) json["kind"] = kKindNames[static_cast<size_t>(output.kind)];
  if (output.kind <= FileKind::Part) json["frame"] = output.frame;
  if (output.picture != output.frame) json["picture"] = output.picture;
  for (const auto& [key, member] : kLabelKeys)
    if (!(output.label.*member).empty()) json[key] = output.label.*member;
  return json;
}

std::string RecordWriter::line(const RunRecord& run) const {
  Json json = {{"settings", run.settings},
               {"format", infoOf(run.format).name},
               {"width", run.picture.width},
               {"height", run.picture.height},
               {"fps", run.picture.fps},
               {"quality", run.picture.quality},
               {"shard", {{"index", run.shard.index}, {"count", run.shard.count}}}};
  if (!run.gallery.empty()) json["gallery"] = relative(run.gallery);
  if (!run.contactSheet.empty()) json["contactSheet"] = relative(run.contactSheet);
  if (!run.picture.audio.empty())
    json["audio"] = {{"path", relative(run.picture.audio)}, {"start", run.picture.audioStart}};
  return fmt::format("{}{},{}", kRunLineStart, membersOf(json), kRunLineEnd);
}

std::string RecordWriter::line(const ModelRecord& model) const {
  const auto rounded = [](double seconds) { return std::round(seconds * 1e4) / 1e4; };
  Json rest = {{"input", relative(model.input)}, {"outputs", Json::array()}};
  if (!model.error.empty()) rest["error"] = model.error;
  if (!model.settings.empty()) rest["settings"] = model.settings;
  if (model.frames > 0) {
    rest.update({{"naming", model.naming},
                 {"fingerprint", model.fingerprint},
                 {"sideFiles", Json::array()},
                 {"inputBytes", model.inputBytes},
                 {"triangles", model.triangles},
                 {"size", model.size},
                 {"frames", model.frames},
                 {"filesPerFrame", model.filesPerFrame},
                 {"sharedFiles", model.sharedFiles},
                 {"seconds", {{"load", rounded(model.loadSeconds)}, {"render", rounded(model.renderSeconds)}}}});
  }
  if (model.depthUnit) rest["depthUnit"] = *model.depthUnit;
  for (const std::filesystem::path& file : model.sideFiles) rest["sideFiles"].push_back(storedName(file));
  for (const TargetRecord& target : model.targets)
    rest["targets"].push_back({{"output", json(target.output)},
                               {"format", infoOf(target.format).name},
                               {"frames", target.frames},
                               {"fps", target.fps}});
  for (const OutputRecord& output : model.outputs) rest["outputs"].push_back(json(output));
  for (const OutputRecord& output : model.earlier) rest["earlier"].push_back(json(output));
  if (model.findings) {
    Json& findings = rest["findings"] = Json::array();
    for (const Diagnostic& finding : *model.findings)
      findings.push_back({{"code", finding.code},
                          {"severity", nameOf(finding.severity)},
                          {"pointer", finding.pointer},
                          {"message", finding.message},
                          {"count", finding.count}});
  }
  return fmt::format(R"({},"status":"{}",{}}})", nameMember(model.name),
                     kStatusNames[static_cast<size_t>(model.status)], membersOf(rest));
}

std::string RecordWriter::addition(const std::string& name, const OutputRecord& output) const {
  return fmt::format(R"({},"adds":{{{}}}}})", nameMember(name), membersOf(json(output)));
}

RunRecord readRunRecord(const SettingsFile& file) {
  const Item root = file.root();
  return {
      file.text(root["settings"]),
      formatIn(file, root["format"]),
      {wholeIn(file, root["width"], 1, kLongestSide), wholeIn(file, root["height"], 1, kLongestSide), 0,
       fpsIn(root["fps"]), wholeIn(file, root["quality"], 1, 100), pathIn(file, root["audio"]["path"]),
       root["audio"]["start"].number()},
      {wholeIn(file, root["shard"]["index"], 0, kMostShards), wholeIn(file, root["shard"]["count"], 1, kMostShards)},
      pathIn(file, root["gallery"]),
      pathIn(file, root["contactSheet"])};
}

OutputRecord readOutputRecord(const SettingsFile& file, const Item& item) {
  OutputRecord output{
      .path = pathIn(file, item["path"]), .bytes = item["bytes"].whole(), .checksum = file.text(item["checksum"])};
  if (item["kind"]) output.kind = static_cast<FileKind>(file.choice(item["kind"], kKindNames));
  if (item["frame"]) output.frame = wholeIn(file, item["frame"], 0, kMostPictures - 1);
  output.picture = item["picture"] ? wholeIn(file, item["picture"], 0, kMostPictures - 1) : output.frame;
  for (const auto& [key, member] : kLabelKeys) output.label.*member = item[key].text();
  return output;
}

ModelRecord readModelRecord(const SettingsFile& file, const Item& item) {
  ModelRecord model{.name = actualName(file.text(item["name"])),
                    .input = pathIn(file, item["input"]),
                    .status = static_cast<ModelStatus>(file.choice(item["status"], kStatusNames)),
                    .error = std::string(item["error"].text()),
                    .settings = std::string(item["settings"].text()),
                    .naming = std::string(item["naming"].text()),
                    .fingerprint = std::string(item["fingerprint"].text()),
                    .inputBytes = item["inputBytes"].whole(),
                    .triangles = item["triangles"].whole(),
                    .loadSeconds = item["seconds"]["load"].number(),
                    .renderSeconds = item["seconds"]["render"].number(),
                    .frames = item["frames"] ? wholeIn(file, item["frames"], 1, kMostPictures) : 0,
                    .filesPerFrame = item["filesPerFrame"] ? item["filesPerFrame"].index() : 1,
                    .sharedFiles = item["sharedFiles"].index()};
  model.sharedFiles = std::max(model.sharedFiles, 0);
  for (int axis = 0; axis < 3; ++axis)
    model.size[axis] = static_cast<float>(std::clamp<double>(item["size"].at(axis).number(), 0, FLT_MAX));
  if (item["depthUnit"]) model.depthUnit = item["depthUnit"].number();
  for (const Item& side : file.array(item["sideFiles"])) model.sideFiles.emplace_back(actualName(file.text(side)));
  for (const Item& target : file.array(item["targets"]))
    model.targets.push_back({readOutputRecord(file, target["output"]), formatIn(file, target["format"]),
                             wholeIn(file, target["frames"], 1, kMostPictures), fpsIn(target["fps"])});
  for (const Item& output : file.array(item["outputs"])) model.outputs.push_back(readOutputRecord(file, output));
  for (const Item& output : file.array(item["earlier"])) model.earlier.push_back(readOutputRecord(file, output));
  if (item["findings"]) model.findings.emplace();
  for (const Item& finding : file.array(item["findings"]))
    model.findings->push_back({.code = file.text(finding["code"]),
                               .severity = static_cast<Severity>(file.choice(finding["severity"], kSeverityNames)),
                               .pointer = file.text(finding["pointer"]),
                               .message = file.text(finding["message"]),
                               .count = finding["count"].whole(1)});
  if (file.root()["version"].index() == 1) upgradeVersionOne(file, item, model);
  return model;
}

}  // namespace meshkiln
