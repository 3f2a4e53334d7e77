#include "pipeline/import/find_models.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <system_error>
#include <unordered_set>
#include <utility>

#include "base/file/input_file.hpp"
#include "pipeline/import/common/side_files.hpp"
#include "pipeline/import/import.hpp"

namespace meshkiln {
namespace {

struct UnreadFormats {
  std::string_view extensions;  ///< Each between spaces.
  std::string_view remedy;
};

constexpr UnreadFormats kUnreadFormats[] = {
    {" .usd .usda .usdc .usdz .abc ", "Import it into Blender, and export it as glTF"},
    {" .blend ", "Export it from Blender as glTF"},
    {" .step .stp .iges .igs .brep .fcstd .sat .x_t .x_b .jt .3dm .sldprt .sldasm .ipt .iam .f3d .catpart .dwg .rvt ",
     "Export it as glTF, 3MF or STL from a CAD program, such as FreeCAD"},
    {" .max .ma .mb .c4d .skp .ztl .zpr .hip .lws .mqo .mqoz .vox .bbmodel ",
     "Export it as glTF or FBX from the program that made it"},
    {" .scad ", "Export it from OpenSCAD as 3MF or STL"},
    {" .wrl .vrml .x3dv .vtk .vtp .u3d .drc ", "Convert it to glTF or PLY, as with MeshLab"},
    {" .las .laz .e57 .pcd .pts .ptx .xyz .splat .spz ", "Convert it to PLY, as with CloudCompare"},
};

class ModelSearch {
 public:
  explicit ModelSearch(const DiagnosticSink& warn) : warn_(warn) {}

  void search(const std::filesystem::path& input, int position) {
    std::error_code ignored;
    if (symlink_status(input, ignored).type() == std::filesystem::file_type::not_found)
      throw Error(Fault::Call, {.file = input.string(), .message = "there is no such file or folder"});
    position_ = position;
    root_ = input;
    inFolder_ = is_directory(input, ignored);
    found_ = 0;
    if (inFolder_)
      searchFolder(input);
    else
      add(input);
    if (found_ == 0) throw Error(Fault::Call, {.file = input.string(), .message = "the folder holds no models"});
  }

  std::vector<FoundModel> models;

 private:
  void add(const std::filesystem::path& file) {
    ++found_;
    if (seen_.insert(absolute(file).lexically_normal().native()).second) models.push_back({file, position_, inFolder_});
  }

  void searchFolder(const std::filesystem::path& folder) {
    std::error_code failure;
    std::vector<std::pair<std::string, bool>> entries;  // Names, and whether each is a folder.
    for (std::filesystem::directory_iterator entry(folder, failure), end; entry != end; entry.increment(failure)) {
      std::error_code ignored;
      const std::string name = entry->path().filename();
      const bool isFolder = entry->is_directory(ignored);
      if (name.starts_with('.')) continue;
      if (isFolder && entry->is_symlink(ignored))
        warnOfLinkedFolder(entry->path(), root_, warn_);
      else
        entries.emplace_back(name, isFolder);
    }
    if (failure) add(folder);
    std::ranges::sort(entries);
    for (const auto& [name, isFolder] : entries) {
      if (isFolder)
        searchFolder(folder / name);
      else if (looksLikeModel(folder / name))
        add(folder / name);
      else if (const std::string_view remedy = remedyForUnreadFormat(name); !remedy.empty() && warn_)
        warn_({.code = "FORMAT_UNKNOWN",
               .severity = Severity::Warning,
               .file = (folder / name).string(),
               .message = fmt::format("it is passed over, as meshkiln does not read {} files", extensionOf(name)),
               .remedy = std::string(remedy)});
    }
  }

  const DiagnosticSink& warn_;
  std::unordered_set<std::string> seen_;
  std::filesystem::path root_;
  int position_ = 0;
  bool inFolder_ = false;
  size_t found_ = 0;
};

}  // namespace

std::vector<FoundModel> findModels(std::span<const std::filesystem::path> inputs, const DiagnosticSink& warn) {
  ModelSearch search(warn);
  for (size_t i = 0; i < inputs.size(); ++i) search.search(inputs[i], static_cast<int>(i));
  return std::move(search.models);
}

void warnOfLinkedFolder(const std::filesystem::path& link, const std::filesystem::path& root,
                        const DiagnosticSink& warn) {
  std::error_code ignored;
  const std::filesystem::path target = canonical(link, ignored), searched = canonical(root, ignored);
  if (warn && std::ranges::mismatch(searched, target).in1 != searched.end())
    warn({.severity = Severity::Warning,
          .file = link.string(),
          .message = "this link to a folder is passed over",
          .remedy = "Name it as an input if it holds models"});
}

bool looksLikeModel(const std::filesystem::path& path) {
  const std::string extension = extensionOf(path);
  if (extension != ".x" && extension != ".obj" && extension != ".ac") return isModelFile(path);
  SharedBytes file;
  try {
    file = mapFile(path);
  } catch (const std::system_error&) {  // Reading it as a model will say why it cannot be read.
    return true;
  }
  const std::string_view start = asText(file.bytes).substr(0, 4096);
  const auto has = [&](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words,
                               [&](std::string_view word) { return start.find(word) != std::string_view::npos; });
  };
  if (extension == ".ac") return !has({"AC_INIT", "AC_PREREQ", "dnl "});
  // COFF begins with its machine: x86, x86-64, Arm64, or the mark of a big object.
  if (extension == ".obj")
    return !(start.starts_with("\x4c\x01") || start.starts_with("\x64\x86") || start.starts_with("\x64\xaa") ||
             start.starts_with(std::string_view("\0\0\xff\xff", 4)) || start.starts_with("\177ELF"));
  return has({"xof "}) ||
         !has({"MEMORY", "SECTIONS", "INCLUDE", "PROVIDE", "ENTRY", "REGION_ALIAS", "OUTPUT_", "/*", "module "});
}

std::string_view remedyForUnreadFormat(const std::filesystem::path& path) {
  const std::string word = ' ' + extensionOf(path) + ' ';
  for (const UnreadFormats& formats : kUnreadFormats)
    if (formats.extensions.find(word) != std::string_view::npos) return formats.remedy;
  return {};
}

bool isAnyModelFile(const std::filesystem::path& path) {
  const std::string extension = extensionOf(path);
  return isModelFile(path) || !remedyForUnreadFormat(path).empty() || extension == ".vmd" || extension == ".vrma";
}

}  // namespace meshkiln
