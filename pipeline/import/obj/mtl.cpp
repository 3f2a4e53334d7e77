#include "pipeline/import/obj/mtl.hpp"

#include <fmt/core.h>

#include <cfloat>

#include "base/text/scanner.hpp"
#include "pipeline/import/common/text_file.hpp"

namespace meshkiln::obj {
namespace {

constexpr std::pair<std::string_view, TextureMap ClassicSurface::*> kMaps[] = {
    {"map_kd", &ClassicSurface::diffuseMap},   {"map_d", &ClassicSurface::opacityMap},
    {"map_ke", &ClassicSurface::emissiveMap},  {"map_emissive", &ClassicSurface::emissiveMap},
    {"map_pr", &ClassicSurface::roughnessMap}, {"map_pm", &ClassicSurface::metallicMap},
    {"map_bump", &ClassicSurface::normalMap},  {"bump", &ClassicSurface::normalMap},
    {"norm", &ClassicSurface::normalMap},      {"map_kn", &ClassicSurface::normalMap},
    {"map_ao", &ClassicSurface::occlusionMap}};

/// Up to three numbers, each of which is a whole word.
std::vector<float> numbersOf(Scanner& line) {
  std::vector<float> numbers;
  double value = 0;
  for (Scanner ahead = line; numbers.size() < 3 && ahead.number(value) && static_cast<uint8_t>(ahead.peek()) <= ' ';
       line = ahead)
    numbers.push_back(std::fabs(value) < FLT_MAX ? static_cast<float>(value) : 0);
  return numbers;
}

/// A name may hold "#", so a comment must stand apart.
std::string_view withoutComment(std::string_view text) {
  text = text.substr(0, std::min(text.find(" # "), text.find("\t#")));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

class SurfaceReader {
 public:
  SurfaceReader(ImageFiles& files, const std::filesystem::path& library) : files_(files), library_(library) {}

  ClassicSurface read(std::string_view lines) {
    for (Scanner line(lines); !line.atEnd(); line.nextLine()) {
      const std::string keyword = lowerCase(line.word());
      if (const auto* map = std::ranges::find(kMaps, keyword, [](const auto& row) { return row.first; });
          map != std::end(kMaps))
        readMap(line, surface_.*map->second, keyword == "norm");
      else if (const std::vector<float> numbers = numbersOf(line); !numbers.empty())
        setValue(keyword, numbers);
    }
    // Scan exporters long wrote "Tr 1" for opaque, and nobody exports a surface to have it unseen.
    surface_.opacity = dissolve_.value_or(transparency_ < 1 ? 1 - transparency_ : 1);
    if (surface_.opacityMap.image != kNone) surface_.opacity = 1;
    if (surface_.emissiveMap.image != kNone) surface_.emissive = {1, 1, 1};
    return surface_;
  }

 private:
  void setValue(const std::string& keyword, const std::vector<float>& numbers) {
    const float first = numbers[0];
    const vec3f color =
        linearFromSrgb(numbers.size() == 3 ? vec3f{first, numbers[1], numbers[2]} : vec3f{first, first, first});
    if (keyword == "kd") surface_.diffuse = color;
    if (keyword == "ks") surface_.specular = color;
    if (keyword == "ke") surface_.emissive = componentMin(color, {1e9f, 1e9f, 1e9f});
    if (keyword == "ns") surface_.shininess = first;
    if (keyword == "d") dissolve_ = first;
    if (keyword == "tr") transparency_ = first;
    if (keyword == "pr") surface_.roughness = first;
    if (keyword == "pm") surface_.metallic = first;
  }

  void readMap(Scanner& line, TextureMap& map, bool replaces) {
    if (map.image != kNone && !replaces) return;
    vec2f scale = {1, 1}, offset = {0, 0};
    g3::Sampling sampling;
    for (Scanner ahead = line;; line = ahead) {
      const std::string option = lowerCase(ahead.word());
      if (option == "-s" || option == "-o" || option == "-t" || option == "-mm" || option == "-bm" ||
          option == "-boost" || option == "-texres") {
        const std::vector<float> numbers = numbersOf(ahead);
        if (numbers.empty()) continue;
        if (option == "-s") scale = {numbers[0], numbers.size() > 1 ? numbers[1] : 1};
        if (option == "-o") offset = {numbers[0], numbers.size() > 1 ? numbers[1] : 0};
        if (option == "-bm" && &map == &surface_.normalMap) surface_.bumpScale = numbers[0];
      } else if (option == "-clamp" || option == "-blendu" || option == "-blendv" || option == "-cc" ||
                 option == "-imfchan" || option == "-type" || option == "-colorspace") {
        if (isKeyword(ahead.word(), "on") && option == "-clamp") sampling.wrapU = sampling.wrapV = g3::Wrap::Clamp;
      } else {
        break;
      }
    }
    const std::string_view name = unquoted(withoutComment(line.restOfLine()));
    if (name.empty() || name == "." || name.ends_with('/') || name.ends_with('\\'))
      return;  // Exporters write a bare folder.
    setUvTransform(sampling, scale, 0, offset);
    map = {files_.indexOf(name, library_), sampling};
  }

  ImageFiles& files_;
  const std::filesystem::path& library_;
  ClassicSurface surface_;
  std::optional<float> dissolve_;
  float transparency_ = 0;
};

}  // namespace

std::string_view unquoted(std::string_view text) {
  return text.size() >= 2 && text.starts_with('"') && text.ends_with('"') ? text.substr(1, text.size() - 2) : text;
}

void MaterialLibrary::load(std::string_view names) {
  names = withoutComment(names);
  // A name may hold spaces, and a line several names: each then ends in .mtl.
  while (!names.empty()) {
    const std::string lower = lowerCase(names);
    const size_t found = std::min({lower.find(".mtl "), lower.find(".mtl\t"), lower.find(".mtl\" ")});
    const bool isLast = found == std::string::npos || !context_.findSideFile(unquoted(names)).empty();
    const size_t end = isLast ? names.size() : names.find_first_of(" \t", found);
    read(unquoted(names.substr(0, end)));
    names.remove_prefix(std::min(names.find_first_not_of(" \t", end), names.size()));
  }
}

void MaterialLibrary::read(std::string_view reference) {
  // Files that were renamed together still name the old library.
  const std::string namesake = context_.path.stem().string() + ".mtl";
  if (context_.findSideFile(reference).empty() && !context_.findSideFile(namesake).empty()) {
    context_.findings.add(Code::PATH_NOT_PORTABLE, "",
                          fmt::format("\"{}\" was not found; read \"{}\"", toUtf8(reference), toUtf8(namesake)));
    reference = namesake;
  }
  const std::filesystem::path library = context_.findSideFile(reference);
  if (!library.empty() && !libraries_.insert(library).second) return;
  std::string failure;
  const std::optional<SharedBytes> bytes = context_.readSideFile(reference, "", failure);
  if (!bytes) {
    context_.findings.add(Code::MATERIAL_LIBRARY_MISSING, "", failure);
    isIncomplete = true;
    return;
  }
  const TextFile file(bytes->bytes);
  Definition* current = nullptr;
  for (Scanner line(file.text()); !line.atEnd(); line.nextLine()) {
    if (Scanner ahead = line; isKeyword(ahead.word(), "newmtl")) {
      const auto [entry, isNew] =
          definitions_.try_emplace(toUtf8(unquoted(ahead.restOfLine())), Definition{"", library});
      current = isNew ? &entry->second : nullptr;
    } else if (current != nullptr) {
      current->lines.append(line.restOfLine()) += '\n';
    }
  }
}

std::optional<ClassicSurface> MaterialLibrary::surfaceOf(const std::string& name) {
  auto found = definitions_.find(name);
  if (found == definitions_.end()) found = definitions_.find(std::string(withoutComment(name)));
  // Scans often have one material, and never name it.
  if (found == definitions_.end() && name.empty() && definitions_.size() == 1) found = definitions_.begin();
  if (found == definitions_.end()) return std::nullopt;
  return SurfaceReader(files, found->second.library).read(found->second.lines);
}

}  // namespace meshkiln::obj
