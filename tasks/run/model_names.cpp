#include "tasks/run/model_names.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "pipeline/import/common/side_files.hpp"

namespace meshkiln {
namespace {

namespace fs = std::filesystem;

fs::path belowItsFolder(const fs::path& model, std::span<const fs::path> folders) {
  for (const fs::path& folder : folders) {
    fs::path below = model.lexically_relative(folder);
    if (!below.empty() && below != "." && std::ranges::find(below, "..") == below.end()) return below;
  }
  return model.filename();
}

std::string withoutExtension(fs::path path) {
  // "...glb" has the stem "..".
  const bool onlyDots = path.stem().native().find_first_not_of('.') == std::string::npos;
  return onlyDots ? path.string() + '_' : path.replace_extension().string();
}

}  // namespace

std::vector<std::string> nameModels(std::span<const fs::path> models, std::span<const fs::path> inputs) {
  std::vector<fs::path> folders, paths;
  std::ranges::copy_if(inputs, std::back_inserter(folders),
                       [](const fs::path& input) { return fs::is_directory(input); });
  std::map<std::string, std::set<fs::path>> extensionsOf;
  for (const fs::path& model : models) {
    paths.push_back(belowItsFolder(model, folders));
    extensionsOf[lowerCase(withoutExtension(paths.back()))].insert(paths.back().extension());
  }
  std::vector<std::string> names;
  std::set<std::string> taken;
  for (const fs::path& path : paths) {
    const std::string wanted =
        extensionsOf[lowerCase(withoutExtension(path))].size() > 1 ? path.string() : withoutExtension(path);
    std::string name = wanted;
    for (int number = 2; !taken.insert(lowerCase(name)).second; ++number) name = wanted + '~' + std::to_string(number);
    names.push_back(std::move(name));
  }
  return names;
}

}  // namespace meshkiln
