#include "tasks/validate/users.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <system_error>

#include "base/file/input_file.hpp"
#include "pipeline/import/common/side_files.hpp"
#include "tasks/run/model_list.hpp"

namespace meshkiln {

std::vector<std::filesystem::path> withUsersOfFiles(std::span<const std::filesystem::path> files,
                                                    const ImportSettings& import) {
  std::vector<std::filesystem::path> models;
  std::set<std::filesystem::path> sideFiles;
  std::error_code ignored;
  for (const std::filesystem::path& file : files) {
    if (is_directory(file, ignored) || looksLikeModel(file))
      models.push_back(file);
    else if (!isModelFile(file))
      sideFiles.insert(weakly_canonical(file, ignored));
  }
  if (sideFiles.empty()) return models;

  std::vector<FoundModel> candidates;
  try {
    candidates = findModels(std::array{std::filesystem::path(".")}, {});
  } catch (const Error&) {  // There is no model that could use them.
    return models;
  }
  std::vector<uint8_t> uses(candidates.size());
  tbb::parallel_for(size_t{0}, candidates.size(), [&](size_t i) {
    uses[i] = std::ranges::any_of(sourcesOf(candidates[i].file, import), [&](const std::filesystem::path& source) {
      std::error_code missing;
      return sideFiles.contains(weakly_canonical(source, missing));
    });
  });
  for (size_t i = 0; i < candidates.size(); ++i)
    if (uses[i] != 0) models.push_back(candidates[i].file.lexically_normal());
  return models;
}

}  // namespace meshkiln
