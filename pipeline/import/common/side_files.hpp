// Finds the textures and buffers that a model names, as they were spelt on another machine.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace meshkiln {

struct SideFile {
  std::filesystem::path path;
  std::string failure;      ///< Why there is no path.
  std::string portability;  ///< Why other programs or systems may not find the file.
};

/// Finds only regular files whose real place, after links and "..", is under the model's folder, the working
/// directory or a search path.
class SideFiles {
 public:
  SideFiles(const std::filesystem::path& modelFolder, const std::vector<std::filesystem::path>& searchPaths);

  /// Tries the path as written, then ever shorter tails of it, under the model's folder and then each search path.
  /// Backslashes, percent escapes, drive letters and another letter case are all understood.
  SideFile find(std::string_view reference) const;

 private:
  bool permits(const std::filesystem::path& file) const;

  std::vector<std::filesystem::path> folders_;
};

/// Folds UTF-8 text to lower case.
std::string lowerCase(std::string_view text);

/// In lower case, with its dot.
inline std::string extensionOf(const std::filesystem::path& path) { return lowerCase(path.extension().native()); }

std::string decodePercentEscapes(std::string_view text);

}  // namespace meshkiln
