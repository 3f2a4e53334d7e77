#include "tasks/run/model_list.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <exception>
#include <system_error>

#include "pipeline/import/common/context.hpp"

namespace meshkiln {
namespace {

std::string withoutExtension(std::filesystem::path path) {
  // "...glb" has the stem "..".
  const bool onlyDots = path.stem().native().find_first_not_of('.') == std::string::npos;
  return onlyDots ? path.string() + '_' : path.replace_extension().string();
}

/// False for what meshkiln writes and no model names as a texture, a buffer or a material library.
bool mayBeSideFile(const std::filesystem::path& path) {
  constexpr std::string_view kNever[] = {".hpp", ".h",   ".d",   ".html", ".md",   ".json", ".sarif",
                                         ".xml", ".npy", ".mp4", ".webm", ".rgba", ".apng"};
  return std::ranges::count(kNever, extensionOf(path)) == 0;
}

}  // namespace
std::vector<std::filesystem::path> sourcesOf(const std::filesystem::path& model, ImportSettings settings) {
  settings.allowMissingTextures = true;
  settings.motions.clear();
  settings.usualMaterialsOnly = settings.alphaMapsOnly = false;
  settings.texturesWanted = UINT32_MAX;
  ImportContext context(model, settings, {.pixels = false});
  try {
    runImport(context);
  } catch (const std::exception&) {  // It is reported when the model's turn comes.
    return context.sources;
  }
  return context.sources;
}

std::vector<std::string> nameModels(std::vector<std::string> paths) {
  std::unordered_map<std::string, std::optional<std::string>> soleExtension;
  for (const std::filesystem::path path : paths) {
    const auto entry = soleExtension.try_emplace(lowerCase(withoutExtension(path)), path.extension()).first;
    if (entry->second != path.extension().native()) entry->second.reset();
  }
  std::unordered_map<std::string, int> uses;
  for (std::string& name : paths) {
    const std::string wanted = soleExtension[lowerCase(withoutExtension(name))] ? withoutExtension(name) : name;
    name = wanted;
    int& count = uses[lowerCase(wanted)];
    if (++count == 1) continue;
    while (!uses.try_emplace(lowerCase(name = wanted + '~' + std::to_string(count)), 1).second) ++count;
  }
  return paths;
}

ModelList::ModelList(std::span<const std::filesystem::path> inputs, const ImportSettings& import, OutputGuard& guard,
                     const DiagnosticSink& warn)
    : import_(import), guard_(guard) {
  std::error_code ignored;
  for (const std::filesystem::path& input : inputs) {
    const bool isFolder = is_directory(input, ignored);
    if (isFolder) import_.inputFolders.push_back(input);
    folders_.insert(canonical(isFolder ? input : absolute(input).parent_path(), ignored));
  }
  for (const std::filesystem::path& folder : import.searchPaths) folders_.insert(canonical(folder, ignored));

  std::vector<std::string> paths;
  for (const FoundModel& model : findModels(inputs, warn)) {
    const std::filesystem::path below = model.file.lexically_relative(inputs[model.input]);
    paths.push_back(model.inFolder && below != "." && !below.empty() ? below : model.file.filename());
    entries_.push_back({model.file, {}, model.inFolder});
    guard_.noteInput(model.file);
  }
  std::vector<std::string> names = nameModels(std::move(paths));
  for (size_t i = 0; i < size(); ++i) entries_[i].name = std::move(names[i]);

  guard_.noteInputs(import.motions);
  guard_.noteInput(import.boneMap);
  noted_ = std::vector<std::atomic<bool>>(size());
  guard_.noteInputsOnDemand(mayBeSideFile, [this] { noteSideFiles(); });
}

ModelList::~ModelList() { guard_.noteInputsOnDemand({}, {}); }

bool ModelList::isAmongInputs(const std::filesystem::path& path) const {
  std::error_code ignored;
  for (std::filesystem::path place = weakly_canonical(path, ignored); place.has_relative_path();)
    if (folders_.contains(place = place.parent_path())) return true;
  return false;
}

void ModelList::noteSources(size_t model, std::span<const std::filesystem::path> sources) {
  guard_.noteInputs(sources);
  noted_[model] = true;
}

void ModelList::noteSideFiles() const {
  tbb::parallel_for(size_t{0}, size(), [&](size_t model) {
    if (noted_[model] || extensionOf(file(model)) == ".stl" || extensionOf(file(model)) == ".mkb") return;
    const auto known = knownSources_ ? knownSources_(model) : std::nullopt;
    guard_.noteInputs(known ? *known : sourcesOf(file(model), import_));
  });
}

}  // namespace meshkiln
