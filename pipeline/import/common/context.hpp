// What an importer works with: the file, its side files, the limits and a place for findings.
#pragma once

#include <algorithm>
#include <optional>

#include "base/file/input_file.hpp"
#include "pipeline/document/document.hpp"
#include "pipeline/findings/findings.hpp"
#include "pipeline/import/common/settings.hpp"
#include "pipeline/import/common/side_files.hpp"

namespace meshkiln {

inline constexpr std::string_view kLfsPointerStart = "version https://git-lfs";

struct ImportPurpose {
  bool allFindings = false;  ///< Also look for faults that do not change the result.
  bool pixels = true;        ///< Decode textures. Otherwise they are measured, and tested for damage.
};

/// Ends an import. Thrown by ImportContext once it holds the finding that says why.
struct ImportRefused {};

/// For one thread at a time.
class ImportContext {
 public:
  ImportContext(std::filesystem::path modelPath, const ImportSettings& importSettings, ImportPurpose importPurpose);

  const std::filesystem::path path;
  const ImportSettings settings;  ///< Its `up` and `unitScale` are those for this file's format.
  const ImportPurpose purpose;
  Findings findings;
  std::vector<std::filesystem::path> sources;  ///< The model, then the side files read so far.

  /// Records a fault that the import cannot go past.
  [[noreturn]] void refuse(Code code, std::string pointer, std::string message);

  /// Records that `lost` of `total` elements are left out for the reason given, or refuses if that is half or more.
  void leaveOut(size_t lost, size_t total, const std::string& reason, int line = 0);
  /// Records damage that was mended.
  void noteRepair(std::string pointer, std::string message, size_t count = 1);
  /// Ends the import if any finding so far has Handling::Refuse.
  void stopIfRefused() const;

  /// Refuses an `amount` above the limit. Call it before a number from the file sizes anything.
  void checkLimit(Limit limit, uint64_t amount, const std::string& pointer);

  /// Counts memory that is about to be filled against InputLimits::decodedBytes.
  void reserveDecoded(uint64_t bytes, const std::string& pointer);

  /// Reads the file that the model calls `reference`, however it was spelt. If it cannot, the result is empty and
  /// `failure` says why, with the places tried. `referrer` is the side file that holds the reference, if any does.
  std::optional<SharedBytes> readSideFile(std::string_view reference, const std::string& pointer, std::string& failure,
                                          const std::filesystem::path& referrer = {});
  /// Where readSideFile() would read. Empty if nowhere.
  std::filesystem::path findSideFile(std::string_view reference, const std::filesystem::path& referrer = {}) {
    return sideFiles_.find(reference, referrer).path;
  }

  /// Reads a file that the call names, such as one of ImportSettings::motions. Ends the import if it cannot.
  SharedBytes readGivenFile(const std::filesystem::path& file);

  /// Says that the model's file has been read up to here, so that a large one need not stay in memory.
  void passed(const void* place) {
    constexpr ptrdiff_t kStep = 8 << 20;
    if (!unreadFile_.empty() &&
        std::greater()(place,
                       static_cast<const void*>(unreadFile_.data() + std::min<size_t>(kStep, unreadFile_.size()))))
      releaseUpTo(place);
  }

 private:
  void releaseUpTo(const void* place);

  SharedBytes modelFile_;  ///< If it is mapped.
  Bytes unreadFile_;
  SideFiles sideFiles_;
  uint64_t decodedBytes_ = 0;
};

/// Reads a whole model from the bytes of its file. `format` is the importer's to set, and `sources` is not.
/// It applies ImportSettings::up and ::unitScale, most simply with placeUpright().
using Importer = Document (*)(Bytes file, ImportContext& context);

}  // namespace meshkiln
