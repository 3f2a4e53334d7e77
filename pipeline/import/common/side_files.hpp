// Finds the textures and buffers that a model names, as they were spelt on another machine.
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <vector>

#include "base/text/unicode.hpp"

namespace meshkiln {

struct SideFile {
  std::filesystem::path path;
  std::string failure;      ///< Why there is no path.
  std::string portability;  ///< Why other programs or systems may not find the file.
};

/// Finds only regular files whose real place, after links and "..", is under the model's folder, an input folder or a
/// search path. Images, .mtl and .bin files may also lie under the working directory, outside hidden folders, unless
/// that directory holds the user's home.
class SideFiles {
 public:
  SideFiles(std::filesystem::path model, std::vector<std::filesystem::path> searchPaths,
            std::vector<std::filesystem::path> inputFolders);

  /// Tries the path as written, then ever shorter tails of it, then the folders where exporters put textures.
  /// Backslashes, percent escapes, drive letters, another letter case, decomposed accents, and names in Shift-JIS or
  /// Windows-1252 are all understood. `referrer` is a side file beside which to look first.
  SideFile find(std::string_view reference, const std::filesystem::path& referrer = {});

 private:
  bool permits(const std::filesystem::path& file) const;
  std::filesystem::path entryLike(const std::filesystem::path& folder, const std::string& name);
  std::filesystem::path fileLike(std::filesystem::path folder, std::span<const std::string> parts);

  std::filesystem::path model_;
  std::vector<std::filesystem::path> searchPaths_, inputFolders_;
  std::map<std::filesystem::path, std::map<std::string, std::string>> listings_;  ///< Entries by their folded names.
};

/// In lower case, with its dot.
inline std::string extensionOf(const std::filesystem::path& path) { return lowerCase(path.extension().native()); }

std::string decodePercentEscapes(std::string_view text);

}  // namespace meshkiln
