#include "pipeline/import/find_models.hpp"

#include <algorithm>
#include <set>

#include "pipeline/import/import.hpp"

namespace meshkiln {
namespace {

void collectModels(const std::filesystem::path& folder, std::vector<std::filesystem::path>& models) {
  std::error_code failure;
  std::vector<std::filesystem::directory_entry> entries;
  for (std::filesystem::directory_iterator entry(folder, failure), end; entry != end; entry.increment(failure))
    if (!entry->path().filename().native().starts_with('.')) entries.push_back(*entry);
  if (failure) models.push_back(folder);
  std::sort(entries.begin(), entries.end());
  for (const std::filesystem::directory_entry& entry : entries) {
    if (!entry.is_directory(failure)) {
      if (isModelFile(entry.path())) models.push_back(entry.path());
    } else if (!entry.is_symlink(failure)) {
      collectModels(entry.path(), models);
    }
  }
}

}  // namespace

std::vector<std::filesystem::path> findModels(std::span<const std::filesystem::path> inputs) {
  std::vector<std::filesystem::path> models;
  for (const std::filesystem::path& input : inputs) {
    std::error_code ignored;
    if (std::filesystem::symlink_status(input, ignored).type() == std::filesystem::file_type::not_found)
      throw Error(Fault::Call, {.file = input.string(), .message = "there is no such file or folder"});
    const size_t before = models.size();
    if (std::filesystem::is_directory(input, ignored))
      collectModels(input, models);
    else
      models.push_back(input);
    if (models.size() == before)
      throw Error(Fault::Call, {.file = input.string(), .message = "the folder holds no models"});
  }
  std::set<std::filesystem::path> seen;
  std::erase_if(models, [&](const auto& path) { return !seen.insert(absolute(path).lexically_normal()).second; });
  return models;
}

}  // namespace meshkiln
